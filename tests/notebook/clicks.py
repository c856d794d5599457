import html
import re

from wodmagic.notebook.widgets.live import LIVE


def click(panel, *actions, **typed):
    """As the page would."""
    for action in actions:
        panel._received(panel, {"act": action, "typed": typed}, [])
    return re.sub("<[^>]+>", "", panel.html)


def latest(kind):
    """The last view of this class that was shown."""
    return next(view for _, view in reversed(LIVE.others) if type(view).__name__ == kind)


def buttons(panel):
    """The clicks that the page offers now, each with the name that a screen reader would give its button."""
    found = {}
    for attributes, inner in re.findall(r"<button([^>]*)>(.*?)</button>", panel.html):
        keys = {key: html.unescape(value) for key, value in re.findall(r' ([a-z-]+)="([^"]*)"', attributes)}
        if "data-act" in keys and "aria-disabled" not in keys:
            found[keys["data-act"]] = keys.get("aria-label") or html.unescape(re.sub("<[^>]+>", "", inner)).lstrip(
                "▶✝ "
            )
    return found


def press(view, *names, **typed):
    """Press buttons by what they say, and return the page's words."""
    for name in names:
        click(view.panel, next(act for act, said in buttons(view.panel).items() if said == name), **typed)
    return html.unescape(click(view.panel))


def refusal(notebook, cell):
    notebook.run(cell)
    assert not notebook.result.success
    return str(notebook.result.error_in_exec)


def new_kernel(notebook):
    notebook.run("%reload_ext wodmagic")
    assert not LIVE.others
