"""Controls that also work as plain forms, before Python has started or where it cannot.

server/api/forms.py receives them. Once Python runs, it takes the press and the form is not sent.
"""

from __future__ import annotations

from shortlist.screens.html import Html, h


def submit(label: object, action: str, style: str = "", **attributes: object) -> Html:
    """A button that submits its form or, with Python, calls the page's `on_<action>`."""
    return h("button" + style, label, data_early=True, data_action=action, **attributes)


def download(label: str, action: str, url: str, **attributes: object) -> Html:
    """`url` must have no query, which a form would drop."""
    return h("form.inline", submit(label, action, "", value=url, **attributes), action=url)
