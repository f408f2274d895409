"""A saved web page: the postings marked up in it, and what a reader would see."""

import re
from contextlib import suppress
from typing import Any

from lxml import etree

from shortlist.server.postings import jsonld
from shortlist.server.postings.jsonstream import DECODER
from shortlist.server.postings.posting import UnreadableFile

MAX_PAGE = 10_000_000
"""In characters."""
MAX_MARKUP = 300_000
"""Tags and attributes, each of which takes many times its size in the file."""

_SURROUNDINGS = (
    ".//nav | .//footer | .//aside | .//button | .//dialog | .//script | .//style | .//svg"
    " | .//*[@hidden or @role='navigation' or @role='dialog' or @role='banner']"
    " | self::body/header[not(.//h1)]"
)


class WebPage:
    def __init__(self, html: str) -> None:
        if len(html) > MAX_PAGE or html.count("<") + html.count('="') > MAX_MARKUP:
            raise UnreadableFile("This web page is too large to read. Paste the job's text.")
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
        root = etree.fromstring(html.encode(errors="replace"), parser)
        self._root: Any = etree.Element("html") if root is None else root

    def json_ld_postings(self) -> list[dict[str, Any]]:
        nodes: list[Any] = []
        for script in self._root.xpath("//script[contains(@type, 'ld+json')]/text()"):
            # Comment or CDATA marks may stand around it. One broken script spoils no other.
            with suppress(ValueError, RecursionError):
                if start := re.search(r"\{|(?<!CDATA)\[\s*\{", script):
                    nodes += jsonld.nodes_in(DECODER.raw_decode(script, start.start())[0])
        named = jsonld.by_id(nodes)
        return [
            jsonld.resolve(node, named)
            for node in nodes
            if "@type" in node and jsonld.is_posting(node)
        ]

    def title(self) -> str:
        return self._first("//main//h1", "//h1", _meta("og:title"), "//title")

    def address(self) -> str:
        return self._first("//link[@rel='canonical']/@href", _meta("og:url"))

    def content(self) -> str:
        """The HTML of the main part, without the menus around it."""
        for path in ("//main | //*[@role='main']", "//article[.//h1]", "//body"):
            for part in self._root.xpath(path):
                for other in part.xpath(_SURROUNDINGS):
                    other.clear(keep_tail=True)
                return etree.tostring(part, encoding="unicode", method="html", with_tail=False)
        return ""

    def _first(self, *paths: str) -> str:
        texts = (self._root.xpath(f"normalize-space({path})") for path in paths)
        return next(filter(None, texts), "")


def _meta(name: str) -> str:
    return f"//meta[@property='{name}']/@content"
