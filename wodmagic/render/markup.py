"""The palette, and the one function that makes an HTML element.

Untrusted notebooks lose <style>, SVG, var() and aria attributes, so what a reader needs is in literal inline styles.
A sanitized export loses those too, and prints <style>, <th>, <s> and <svg> as text, so the words must read alone.
Text takes the page's own colour, and every fill carries white text and stands out on light and on dark pages.
"""

from __future__ import annotations

from html import escape

from wodmagic.core.errors import printable

TONES = {
    "great": "#0b7a75",
    "good": "#1f73b7",
    "mixed": "#8e55ab",
    "plain": "#6b7280",
    "poor": "#96690f",
    "bad": "#b85a14",
    "awful": "#c5343f",
}
SERIES = ("#1f73b7", "#d27313", "#0b8a75", "#9a5fb5", "#c5343f", "#6b7280", "#96690f", "#3d93a8", "#b8569a", "#6a8a1f")
SHAPES = "●■▲◆▼✚★✖◐◇"
FAINT = "rgba(128,128,128,0.14)"
RULED = "rgba(128,128,128,0.35)"
QUIET = "opacity:0.8;font-size:12px"
ROW = "display:flex;flex-wrap:wrap;align-items:center"


def safe(text: object) -> str:
    """Users' text stays text. `$` is set apart so that MathJax finds no pair of them."""
    return escape(printable(str(text))).replace("$", "<span>$</span>")


def tag(name: str, /, inner: str = "", style: str = "", **attributes: object) -> str:
    """`inner` is HTML already. An attribute's `_` is a hyphen, `cls` is its class, and an empty one is left out."""
    given = {"style": style, **attributes}
    pairs = [
        f' {"class" if key == "cls" else key.replace("_", "-")}="{escape(printable(str(value)))}"'
        for key, value in given.items()
        if value not in ("", None)
    ]
    return f"<{name}{''.join(pairs)}>{inner}</{name}>"


def div(inner: str = "", style: str = "", **attributes: object) -> str:
    return tag("div", inner, style, **attributes)


def span(inner: str = "", style: str = "", **attributes: object) -> str:
    return tag("span", inner, style, **attributes)


def bare(text: str) -> str:
    """Words that show only where styles are stripped, in place of what the styles drew."""
    return span(safe(text), "display:none")


def only_with_styles(drawing: str) -> str:
    """A sanitized export keeps classes. Its page hides this one, unless the inline style is there to say otherwise."""
    return div(drawing, "display:block", cls="jp-LastModified-hidden")


def stylesheet(css: str) -> str:
    """A sanitized export keeps classes, and its own page hides these two."""
    return div(tag("style", css), "display:none", cls="lm-Widget lm-mod-hidden")


def heading_cell(text: object, style: str, of: str = "column") -> str:
    return tag("td", safe(text), f"font-weight:700;{style}", role=f"{of}header")


def prose(text: str) -> str:
    """With what stands between backticks set as code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:
        return safe(text)
    code = f"background:{FAINT};color:inherit;padding:0 3px;border-radius:3px"
    return "".join(tag("code", safe(part), code) if at % 2 else safe(part) for at, part in enumerate(parts))
