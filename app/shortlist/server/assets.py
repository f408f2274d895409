"""The built browser runtime: the page that starts it, and the files that the page asks for."""

import hashlib
import html
import re
from pathlib import Path
from string import Template
from typing import Self

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

from shortlist.bundler.manifest import ENCODINGS, MOUNT, Manifest, Runtime
from shortlist.bundler.release import CHECKOUT, OUTPUT, build

INSTALLED = Path(__file__).parents[1] / "built"

# The system's own table varies by machine, and browsers refuse scripts of the wrong type.
MEDIA_TYPES = {
    ".css": "text/css",
    ".gz": "application/octet-stream",  # WebKit does not undo the encoding of application/gzip.
    ".ico": "image/x-icon",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".zip": "application/zip",
}

PYTHON_SECTION = re.compile(r"<!-- Python -->.*?<!-- /Python -->", re.DOTALL)
COMMENT = re.compile(r"<!--.*?-->\s*", re.DOTALL)
FILE_URL = re.compile(r'"(/[\w./-]+\.\w+)"')
REFUSED = re.compile(r"q=0(\.0*)?")


class Assets:
    """One release. It stays the same for the life of this object, whatever is built later."""

    content_security_policy = "; ".join(
        [
            "default-src 'self'",
            "script-src 'self' 'unsafe-eval'",  # PyScript does not start without eval.
            "object-src 'none'",
            "frame-src 'none'",
            "worker-src 'self'",
            "base-uri 'none'",
            "form-action 'self'",
            "frame-ancestors 'none'",
        ]
    )

    def __init__(self, folder: Path, manifest: Manifest, head: str = "") -> None:
        """`head` is HTML for the head of every page."""
        self._head = head
        self.release = hashlib.sha256(repr((manifest, head)).encode()).hexdigest()[:12]
        self.app: ASGIApp = Router([Route("/{file:path}", self._serve)])
        self._folder = folder
        self._manifest = manifest
        self._page = Template(COMMENT.sub("", manifest.template))
        self._plain_page = Template(COMMENT.sub("", PYTHON_SECTION.sub("", manifest.template)))

    @classmethod
    def load(cls) -> Self:
        """Read an installed wheel's files or, in a checkout, first build whatever is stale."""
        if INSTALLED.exists():
            return cls(INSTALLED, Manifest.read(INSTALLED))
        return cls(CHECKOUT / OUTPUT, build(CHECKOUT))

    def page(self, runtime: Runtime, *, title: str, body: str, head: str = "") -> str:
        """index.html, set to start Python. `title` is text; `body` and `head` are HTML."""
        return self._page.substitute(self._manifest.slots[runtime], **self._fill(title, body, head))

    def plain_page(self, *, title: str, body: str, head: str = "") -> str:
        """index.html without Python."""
        return self._plain_page.substitute(self._fill(title, body, head))

    def slots(self, runtime: Runtime) -> dict[str, str]:
        return self._manifest.slots[runtime]

    def url(self, name: str) -> str:
        """Where a stylesheet or icon in static/ is served."""
        return f"{self._manifest.site}/{name}"

    def needed_by(self, page: str) -> list[str]:
        """The files that a page names, and those beside them, which these may load in turn."""
        named = set(FILE_URL.findall(page))
        folders = {url.rpartition("/")[0] for url in named}
        built = (f"{MOUNT}/{file}" for file in self._manifest.files)
        return sorted(named | {url for url in built if url.rpartition("/")[0] in folders})

    def _fill(self, title: str, body: str, head: str) -> dict[str, str]:
        site = self._manifest.site
        return {"site": site, "title": html.escape(title), "head": self._head + head, "body": body}

    async def _serve(self, request: Request) -> Response:
        file = request.path_params["file"]
        if file not in self._manifest.files:
            raise HTTPException(404, "This release has no such file. Reload the page.")
        headers = {
            "Cache-Control": "public, max-age=31536000, immutable",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
        }
        media_type = MEDIA_TYPES[Path(file).suffix]
        if encoding := _best_encoding(request.headers.get("Accept-Encoding", "")):
            headers["Content-Encoding"] = encoding
            file += ENCODINGS[encoding]
        return FileResponse(self._folder / file, headers=headers, media_type=media_type)


def _best_encoding(header: str) -> str | None:
    offers = (offer.partition(";") for offer in header.lower().replace(" ", "").split(","))
    accepted = {name for name, _, weight in offers if not REFUSED.fullmatch(weight)}
    return next((encoding for encoding in ENCODINGS if encoding in accepted), None)
