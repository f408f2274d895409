"""A posting's long text as HTML, with its web and e-mail addresses as links."""

from __future__ import annotations

from shortlist.screens.html import Html, h

OPENERS = "([<\"'“‘"
CLOSERS = ".,;:!?)]>\"'”’"
IN_EMAIL = "abcdefghijklmnopqrstuvwxyz0123456789.-_+@"


def prose(text: str) -> list[Html]:
    """A line is a paragraph, a `- ` list item or a `## ` heading."""
    blocks: list[Html] = []
    items: list[Html] = []
    for line in text.split("\n") + [""]:
        if line.startswith("- "):
            first_word = line[2:].partition(" ")[0]
            numbered = first_word[:-1].isdigit() and first_word[-1] in ".)"
            items.append(h("li.numbered" if numbered else "li", _linked(line[2:])))
            continue
        if items:
            blocks.append(h("ul", items))
            items = []
        if line:
            blocks.append(h("h3", line[3:]) if line.startswith("## ") else h("p", _linked(line)))
    return blocks


def _linked(line: str) -> list[object]:
    if not any(sign in line for sign in ("://", "www.", "@", ".gov/", ".com/", ".org/")):
        return [line]
    pieces: list[object] = []
    for word in line.split(" "):
        start = len(word) - len(word.lstrip(OPENERS))
        address = word[start:].rstrip(CLOSERS)
        if address.count("(") > address.count(")") and word[start + len(address) :][:1] == ")":
            address += ")"
        target = _target(address)
        if target:
            link = h("a", address, href=target, target="_blank", rel="noreferrer nofollow")
            pieces += [" ", word[:start], link, word[start + len(address) :]]
        else:
            pieces += [" ", word]
    return pieces[1:]


def _target(address: str) -> str:
    """Where it leads, if it is an address. No scheme but these three can come of it."""
    lower = address.lower()
    if lower.startswith(("https://", "http://")):
        return address if "." in address else ""
    host, slash, _ = lower.partition("/")
    if not all(character in IN_EMAIL for character in host):
        return ""
    name, at, domain = host.partition("@")
    if at:
        return "mailto:" + address if name and "." in domain and not slash else ""
    has_path = bool(slash) and host.endswith((".gov", ".com", ".org"))
    return "https://" + address if has_path or host.startswith("www.") else ""
