"""Ways of compressing code that the source does without."""

import ast

import pytest

from tests.test_architecture import FILES, tree


def is_truth(node):
    """As far as its spelling shows."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "id", "") in ("bool", "any", "all", "isinstance")
    return isinstance(node, ast.Compare) or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not))


def times_a_truth_value(node):
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and any(map(is_truth, (node.left, node.right)))


def nested_conditional(node):
    return isinstance(node, ast.IfExp) and sum(isinstance(each, ast.IfExp) for each in ast.walk(node)) > 1


def moves_a_cursor_by_hand(node):
    stored = isinstance(node, ast.Attribute) and node.attr == "at" and isinstance(node.ctx, ast.Store)
    return stored and "cursor" in ast.unparse(node)


@pytest.mark.parametrize(
    ("is_compressed", "example"),
    [
        (times_a_truth_value, "[text] * bool(x)"),
        (nested_conditional, "a if x else b if y else c"),
        (moves_a_cursor_by_hand, "reader.cursor.at += 1"),
    ],
)
def test_the_source_has_none(is_compressed, example):
    assert any(map(is_compressed, ast.walk(ast.parse(example))))
    assert [(file.name, node.lineno) for file in FILES for node in ast.walk(tree(file)) if is_compressed(node)] == []
