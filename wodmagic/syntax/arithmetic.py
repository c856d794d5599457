"""A learner's answer as a sum of whole numbers, such as `1-(5/6)^4`. It is read, and never run."""

from __future__ import annotations

import ast
import operator
import re
from fractions import Fraction

_OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_MOST_BITS = 20_000


def arithmetic(text: str) -> Fraction | None:
    """None if it is no such sum."""
    if not re.fullmatch(r"[0-9 ()+*/^x-]{1,100}", text):
        return None
    try:
        return _value(ast.parse(text.replace("^", "**").replace("x", "*"), mode="eval").body)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None


def _value(node: ast.expr) -> Fraction:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return Fraction(node.value)
    if not isinstance(node, ast.BinOp):
        raise ValueError
    left, right = _value(node.left), _value(node.right)
    if type(node.op) in _OPERATIONS:
        return Fraction(_OPERATIONS[type(node.op)](left, right))
    bits = abs(right) * max(abs(left.numerator), left.denominator).bit_length()
    if not isinstance(node.op, ast.Pow) or right.denominator > 1 or bits > _MOST_BITS:
        raise ValueError
    return left ** int(right)
