"""A quiz as a page to print: the questions with room to work in, and then the answer key."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from wodmagic.core.errors import printable
from wodmagic.core.telling.blocks import Block, Line

from .html import html
from .markup import div, prose, safe, tag

_STYLE = """
body{font-family:system-ui,sans-serif;max-width:720px;margin:24px auto;padding:0 16px;color:#111;background:#fff;
line-height:1.45;print-color-adjust:exact;-webkit-print-color-adjust:exact}
h1{font-size:24px;margin:0 0 12px}h2{font-size:20px;margin:0 0 8px}
.name{display:flex;gap:24px;margin:16px 0}.name div{flex:1;border-bottom:1px solid #555}.name div:first-child{flex:2}
.questions li{break-inside:avoid;margin:18px 0}
.answer{margin:64px 0 0 auto;width:220px;border-bottom:1px solid #555;font-size:13px}
.key{break-before:page;margin-top:48px;padding-top:16px;border-top:2px dashed #999}
.key li{margin:10px 0}.key .wod{border:0!important;padding:0!important}.wod-worked{break-inside:avoid}
.key h3{font-size:15px;margin:20px 0 0;break-after:avoid}
@media print{body{margin:0 auto}.key{border:0;margin:0}}
"""


def handout(title: str, how: str, answers: Sequence[tuple[str, str, Sequence[Block]]]) -> str:
    """Each answer is a question, its figure and the steps to it."""
    questions = "".join(tag("li", prose(question) + div("Answer", cls="answer")) for question, _, _ in answers)
    figures = "".join(tag("li", tag("b", safe(figure))) for _, figure, _ in answers)
    workings = "".join(
        tag("h3", prose(f"{number}. {question}")) + html(steps or [Line("There is no short derivation of this one.")])
        for number, (question, _, steps) in enumerate(answers, 1)
    )
    sheet = tag("h1", safe(title)) + div(div("Name") + div("Date"), cls="name") + tag("p", safe(how))
    key = tag("h2", "Answer key") + tag("ol", figures) + workings
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += tag("title", escape(printable(title))) + tag("style", _STYLE)
    body = sheet + tag("ol", questions, cls="questions") + div(key, cls="key")
    return f"<!doctype html>\n{tag('html', tag('head', head) + tag('body', body), lang='en')}\n"
