"""HTML and Markdown made into prose. Only words and web addresses come through."""

import html
import re
from collections.abc import Mapping

import pyromark
from lxml import etree

from shortlist.server.postings import prose
from shortlist.server.postings.characters import repair, visible
from shortlist.server.postings.links import web_address


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote br center dd details div dl dt figure footer header hr li "
    "main ol p pre section summary table tr ul"
)
_HIDDEN = _names("head iframe noscript object script select style svg template title")
_INLINE = _names(
    "a abbr b big body button caption cite code col colgroup del em embed figcaption font form "
    "html i img input ins label link mark meta nav option path s small source span strike strong "
    "sub sup tbody td tfoot th thead time tt u video wbr"
)
_TAGS = _BLOCKS | _HIDDEN | _INLINE

_SIGN_OF_HTML = r"(?:/(?:p|div|li|ul|ol|h[1-6]|b|i|u|strong|em|span|a|td|font|body)|br ?/?|p|li)"
_HTML = re.compile(f"<{_SIGN_OF_HTML}>", re.IGNORECASE)
_ESCAPED_HTML = re.compile(f"&lt;{_SIGN_OF_HTML}&gt;", re.IGNORECASE)
_ANGLE = re.compile(r"<(?=/?([^\s<>/]*))")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_MARKDOWN = re.compile(r"\*\*\S|\n#{1,6} |\]\(|\\[-+.*&#_()]|\n(?:===|---)|`\w|__\w")
_DOUBLED_ESCAPE = re.compile(r"\\\\(?=[-+.*&#_()])")  # As JobSpy's CSV recipe saves them.
_BOLD = re.compile(r"\*\*([^*\n]{1,200})\*\*")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3})([^*\s](?:[^*]{0,500}[^*\s])?)\1(?![\w*])")
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\((https?://[^\s()]{1,500})\)")


def to_prose(text: str) -> str:
    """Prose from a text in HTML, Markdown or neither."""
    text = repair(text).strip()
    if "&lt;" in text and _ESCAPED_HTML.search(text) and not _HTML.search(text):
        text = html.unescape(text)  # Greenhouse escapes its HTML once more.
    if "\\" in text:
        text = _DOUBLED_ESCAPE.sub(r"\\", text)
    if "**" in text and not _HTML.search(text):
        text = _BOLD.sub(_set_apart, text)
    if _HTML.search(text):
        blocks = _from_html(_escape_strays(text))
    elif "\n" in text and _MARKDOWN.search(f"\n{text}"):
        blocks = _from_html(_markdown_as_html(text))
    else:
        blocks = prose.from_plain(_without_inline_markup(text))
    return prose.join(blocks)


def _set_apart(bold: re.Match[str]) -> str:
    """Turning HTML into Markdown can lose the break after a heading: `**Duties**You cook`."""
    after = bold.string[bold.end() : bold.end() + 3].lstrip("*")
    return f"\n\n**{bold[1].strip()}**\n\n" if _runs_into(bold[1], after) else bold[0]


def _runs_into(bold: str, after: str) -> bool:
    """Whether bold words are a heading that the next sentence touches."""
    starts = after[:1].isupper() or after[:1].isdigit()
    return starts and 3 < len(bold) < 70 and bold[0].isupper() and not bold[-1].isspace()


def without_entities(text: str) -> str:
    """Unlike `html.unescape`, this leaves the `&copy=1` of an address alone."""
    return _ENTITY.sub(lambda entity: repair(html.unescape(entity[0])), text)


def _without_inline_markup(text: str) -> str:
    if "*" in text:
        text = _EMPHASIS.sub(r"\2", text)
    text = re.sub(r"\\([-+.*&#_()])", r"\1", text)
    return without_entities(_LINK.sub(r"\1 (\2)", text))


def _markdown_as_html(text: str) -> str:
    """Angle brackets stay text, and a line break counts unless it is in mid-sentence."""
    angle = "\x01"  # Repaired text never holds it, and Markdown gives it no meaning.
    text = re.sub(r"\\?<", angle, re.sub(r"<(https?://[^\s<>]+)>", r"\1", text))
    text = re.sub(r"\n(?=[^a-z\s])", "  \n", text)
    return pyromark.html(text, options=pyromark.Options.ENABLE_TABLES).replace(angle, "&lt;")


def _escape_strays(text: str) -> str:
    """Keep `List<String>` and `<jobs@example.org>`, which a parser would take for tags."""

    def escape(angle: re.Match[str]) -> str:
        name = angle[1].lower()
        is_tag = name in _TAGS or re.fullmatch(r"[!?].*|[a-z]+\d?[:-][a-z-]+", name)
        return "<" if is_tag else "&lt;"

    return _ANGLE.sub(escape, text)


def _from_html(text: str) -> list[str]:
    page = _Page()
    parser = etree.HTMLParser(target=page, huge_tree=True)  # type: ignore[arg-type]
    parser.feed(text or " ")
    parser.close()
    return page.blocks


class _Page:
    """Collects blocks from the parser's events."""

    def __init__(self) -> None:
        self.blocks: list[str] = []
        self._words: list[str] = []
        self._all_bold = True
        self._bold_ended = False
        self._depth = dict.fromkeys(_TAGS, 0)
        self._hidden = 0
        self._prefix = ""
        self._counters: list[int | None] = []
        self._address = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._break_at(tag)
        self._depth[tag] = self._depth.get(tag, 0) + 1
        if tag in _HIDDEN:
            self._hidden += 1
        elif tag in _HEADINGS:
            self._prefix = self._prefix or "## "
        elif tag == "ul":
            self._counters.append(None)
        elif tag == "ol":
            start = attributes.get("start", "")
            self._counters.append(int(start) if re.fullmatch("[0-9]{1,4}", start) else 1)
        elif tag == "li":
            self._prefix = "- "
            if self._counters and (number := self._counters[-1]) is not None:
                self._prefix = f"- {number}. "
                self._counters[-1] = number + 1
        elif tag == "a":
            self._address = web_address(attributes.get("href", ""))

    def end(self, tag: str) -> None:
        self._break_at(tag)
        self._depth[tag] -= 1
        if tag in _HIDDEN:
            self._hidden -= 1
        elif tag in ("b", "strong"):
            self._bold_ended = self._all_bold and len(self._words) < 10
        elif tag in ("ul", "ol"):
            self._counters.pop()
        elif tag == "li" or tag in _HEADINGS:
            self._prefix = ""
        elif tag == "a" and self._address and not self._hidden:
            site = self._address.partition("//")[2].rstrip("/")
            if site not in "".join(self._words[-20:]):
                self._words.append(f" ({self._address})")

    def data(self, text: str) -> None:
        if not self._hidden:
            if self._bold_ended and not self._prefix and _runs_into("".join(self._words), text):
                self._end_block()
            self._bold_ended = False
            self._words.append(text)
            if text.strip(": \n\xa0") and not (self._depth["b"] or self._depth["strong"]):
                self._all_bold = False

    def close(self) -> None:
        self._end_block()

    def _break_at(self, tag: str) -> None:
        if tag in ("td", "th") or (tag == "br" and self._depth["li"]):
            self._words.append(" ")
        elif tag in _BLOCKS:
            self._end_block()

    def _end_block(self) -> None:
        if not self._words:
            return
        text = visible("".join(self._words))
        if line := " ".join(text.split()):
            if self._prefix == "## " or (not self._prefix and self._is_bold_heading(line)):
                self.blocks.append(f"## {line.rstrip(': ')}")
            elif self._prefix:
                self.blocks.append(self._prefix + line.removeprefix("• "))
            else:
                self.blocks += (
                    prose.from_plain(text) if self._depth["pre"] else prose.from_line(line)
                )
            self._prefix = ""
        self._words, self._all_bold = [], True

    def _is_bold_heading(self, line: str) -> bool:
        return self._all_bold and len(line) < 70 and line[0].isalpha() and line[-1] not in ".!"
