"""A coin, a card, a token or a die with symbols, as it was drawn."""

from __future__ import annotations

from wodmagic.core.telling import blocks as b

from .markup import RULED, SERIES, bare, safe, span

_HUES = {
    "red": "#c5343f",
    "blue": "#1f73b7",
    "green": "#2e7d32",
    "yellow": "#8a7400",
    "gold": "#96690f",
    "orange": "#b85a14",
    "purple": "#8e55ab",
    "pink": "#b8569a",
    "brown": "#7b5233",
    "black": "#22262b",
    **dict.fromkeys(("grey", "gray", "silver"), "#6b7280"),
}
_COLOURS = {**_HUES, **dict.fromkeys(("blank", "other", "tails"), _HUES["grey"]), "heads": _HUES["gold"]}
_PAPER = "background:#fff;color:#22262b"
_SHAPES = {
    "coin": "width:44px;height:44px;border-radius:50%;font-size:11px",
    "card": "width:40px;height:54px;border-radius:5px;font-size:16px",
    "token": "min-width:28px;height:44px;padding:0 8px;border-radius:22px;font-size:12px",
    "symbols": "min-width:36px;min-height:44px;padding:0 4px;border-radius:8px;font-size:11px",
}
_CENTRED = (
    "display:flex;flex-direction:column;align-items:center;justify-content:center;box-sizing:content-box;"
    f"line-height:13px;font-weight:700;border:1px solid {RULED}"
)


def names_a_colour(name: str) -> bool:
    return any(word in _HUES or word == "white" for word in name.casefold().split())


def _paint(face: b.Face) -> str:
    """A thing that is named after a colour has it."""
    thing = face.die
    words = thing.shows.casefold().split()
    if thing.kind == "card":
        return f"background:#fff;color:{_COLOURS['red']}" if thing.shows[-1] in "♥♦" else _PAPER
    if "white" in words:
        return _PAPER
    named = next((_COLOURS[word] for word in words if word in _COLOURS), "")
    return f"color:#fff;background:{named or SERIES[(thing.face - 1) % len(SERIES)]}"


def thing(face: b.Face) -> str:
    """One that has no part in the answer is faint."""
    shown = safe(face.die.shows)
    if face.die.kind == "symbols":
        shown = bare(" ").join(span(safe(word)) for word in face.die.shows.split())
    faint = ";opacity:0.65" if face.mark == "miss" else ""
    return span(shown, f"{_CENTRED};{_SHAPES[face.die.kind]};{_paint(face)}{faint}", cls="wod-die")
