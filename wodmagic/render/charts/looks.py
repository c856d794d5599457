"""How each part of a chart looks. A chart names its parts, and gives inline only their sizes, places and colours."""

from __future__ import annotations

import re

from ..markup import FAINT, QUIET, ROW, RULED, TONES, tag

_PREFIX = "wodc-"
_FIGURES = "font-size:12px;white-space:nowrap"
_CENTRED = "position:absolute;text-align:center;white-space:nowrap"

# One that is empty only matters to a live page, whose styles and script find the part by it.
LOOKS = {
    "figure": "margin:8px 0",
    "heading": f"{QUIET};margin-bottom:4px",
    "legend": f"{ROW};gap:0 14px;margin-bottom:6px;font-size:12px",
    # Bars that lie down
    "row": "display:flex;align-items:center;gap:8px;margin:2px 0",
    "apart": "margin-bottom:7px",
    "name": "width:104px;text-align:right;font-size:12px;overflow-wrap:break-word",
    "bar": "display:flex;align-items:center;gap:8px",
    "track": f"flex:1 1 0%;height:14px;border-radius:3px;background:{FAINT}",
    "slim": "height:9px",
    "thin": "height:5px",
    "lines": "flex:1 1 0%",
    "few": "",
    "fewest": "",
    "fill": "display:block;height:100%;border-radius:3px",
    "value": _FIGURES,
    "rolled": "",
    "layers": "flex:1 1 0%;display:flex;gap:1px;border-radius:3px;overflow:hidden",
    "layer": "color:#fff;font-size:10px;line-height:18px;text-align:center;white-space:nowrap;overflow:hidden",
    # What a histogram and a curve stand in
    "frame": "position:relative;margin:18px 4px 0 40px",
    "plot": "position:relative;height:160px",
    "rule": f"position:absolute;left:0;right:0;border-top:1px solid {FAINT}",
    "level": "position:absolute;right:100%;bottom:-8px;padding-right:5px;font-size:11px",
    "axis": f"position:relative;height:19px;border-top:1px solid {RULED};font-size:11px",
    "tick": "position:absolute;top:2px;width:0;display:flex;justify-content:center;white-space:nowrap",
    "word": "max-width:96%;overflow:hidden;text-overflow:ellipsis",
    "here": f"padding:0 7px;border-radius:8px;font-weight:700;color:#fff;background:{TONES['plain']}",
    "extra": "display:none",
    "measure": f"{QUIET};text-align:center",
    # A histogram
    "columns": "display:flex;height:120px",
    "small": "height:64px",
    "slot": "flex:1 1 0%;min-width:0;display:flex;align-items:flex-end;position:relative;padding:0 1px",
    "column": "flex:1 1 0%;min-width:0;position:relative;border-radius:2px 2px 0 0",
    "share": f"{_CENTRED};bottom:100%;left:-12px;right:-12px;font-size:10px",
    "sample": "position:absolute;bottom:0;left:30%;right:30%;border-radius:2px 2px 0 0",
    # A curve
    "dot": f"{_CENTRED};width:14px;line-height:14px;margin:0 0 -7px -7px;font-size:12px",
    "dense": "font-size:8px",
    "marked": "font-size:18px;width:24px;margin-left:-12px",
    "point": f"{_CENTRED};width:50px;margin:0 0 6px -25px;font-size:10px",
    "rising": "margin-left:-37px",
    "falling": "margin-left:-13px",
    "mark": f"position:absolute;top:0;bottom:0;width:2px;margin-left:-1px;background:{TONES['plain']}",
    "flag": f"position:absolute;margin:0 9px -9px;padding:0 5px;line-height:16px;font-weight:700;{_FIGURES}",
    "aim": "position:absolute;left:0;right:0;border-top:2px dashed #888;margin-bottom:-1px",
    "goal": "position:absolute;bottom:2px;font-size:11px;font-weight:700;white-space:nowrap",
    # A heat map
    "table": "border-collapse:separate;border-spacing:2px;margin:0;table-layout:fixed;font:inherit;color:inherit",
    "cell": "padding:0;text-align:center;border:0;border-radius:5px",
    "lit": f"background:{TONES['great']};color:#fff;font-weight:700",
}
_PAGE_COLOUR = "var(--vscode-editor-background,var(--jp-layout-color0,Canvas))"
# What only a stylesheet can say, by a part that needs it. A chart still reads without it.
_EXTRAS = {
    "line": ".wodc-line{position:absolute;inset:0;background:currentColor;box-shadow:0 0 0 2px}"
    f".wodc-backed{{border:1px solid;border-radius:9px;background:{_PAGE_COLOUR}}}",
    "heat": ".wodc-heat{container:wodc-heat/inline-size}.wodc-narrow{display:none}"
    "@container wodc-heat (width<440px){.wodc-sign{display:none}.wodc-narrow{display:inline}"
    ".wodc-heat table{font-size:10px!important;border-spacing:1px!important}}"
    "@container wodc-heat (width>=600px){.wodc-joined{display:flex;font-size:11px}"
    ".wodc-joined table{width:0!important;max-width:none!important}"
    ".wodc-joined table+table{margin-left:-3px!important}"
    ".wodc-joined table+table td:first-child{width:0!important;font-size:0;background:none!important}}",
}
STYLE = "".join(f".{_PREFIX}{name}{{{look}}}" for name, look in LOOKS.items() if look) + "".join(_EXTRAS.values())
_PART = re.compile(rf'(?: style="([^"]*)")? class="({_PREFIX}[^"]*)"')


def part(names: str, inner: str = "", style: str = "", element: str = "span", **attributes: object) -> str:
    """`names` are of LOOKS, where a later look wins over an earlier, or of the parts that a stylesheet alone styles."""
    return tag(element, inner, style, cls=" ".join(_PREFIX + name for name in names.split()), **attributes)


def inlined(markup: str) -> str:
    """With each look in place of its name, since an untrusted notebook loses its stylesheets."""

    def spelled(found: re.Match[str]) -> str:
        names = [name.removeprefix(_PREFIX) for name in found[2].split()]
        style = ";".join(filter(None, [*(LOOKS.get(name) for name in names), found[1]]))
        kept = " ".join(_PREFIX + name for name in names if name not in LOOKS)
        return "".join(f' {key}="{value}"' for key, value in (("style", style), ("class", kept)) if value)

    return _PART.sub(spelled, markup)


def style_for(markup: str) -> str:
    """What `inlined` charts still want of a stylesheet."""
    return "".join(style for name, style in _EXTRAS.items() if f'class="{_PREFIX}{name}"' in markup)
