import re


def click(panel, *actions, **typed):
    """As the page would."""
    for action in actions:
        panel._received(panel, {"act": action, "typed": typed}, [])
    return re.sub("<[^>]+>", "", panel.html)
