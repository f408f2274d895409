"""One release: every file that the pages download, and the HTML that asks for them."""

import html
import json
import tomllib
from pathlib import Path
from string import Template

from filelock import FileLock
from rcssmin import cssmin
from rjsmin import jsmin

from shortlist.bundler import micropython, pyodide
from shortlist.bundler.manifest import Manifest
from shortlist.bundler.sources import browser_sources, read
from shortlist.bundler.store import Files, Store

CHECKOUT = Path(__file__).parents[3]
OUTPUT = "static/built"

# Chromium does not reuse the machine code that it cached for a .wasm file if the file is preloaded.
# Nothing is lost: the other preloads keep the line busy until Pyodide asks for it.
NOT_PRELOADED = "pyodide.asm.wasm"


def build(checkout: Path) -> Manifest:
    """Bring static/built/ up to date. Of several callers at once, one works and the rest wait."""
    if not (checkout / "node_modules/pyodide").exists():
        raise SystemExit(f"The browser runtime is not installed. Run `make setup` in {checkout}.")
    output = checkout / OUTPUT
    store = Store(output)
    with FileLock(output / ".lock"):
        manifest = _build(checkout, store)
        manifest.write(output)
        store.sweep()
    return manifest


def _build(checkout: Path, store: Store) -> Manifest:
    node_modules = checkout / "node_modules"
    sources = browser_sources(checkout)
    config = Template((checkout / "pyscript.toml").read_text(encoding="utf-8"))

    site = store.publish("site", _site_files(checkout / "static"))
    morph = store.publish("idiomorph", read(node_modules / "idiomorph/dist", "idiomorph.min.js"))
    # PyScript loads its error plugin even to turn it off.
    core = read(node_modules / "@pyscript/core/dist", "core.js", "core-*.js", "error-*.js")
    pyscript = store.publish("pyscript", core)

    def slots(
        name: str, script_type: str, files: Files, archive: str, app: bytes
    ) -> dict[str, str]:
        interpreter = store.publish(name, files)
        bundle = f"{store.publish('app', {archive: app})}/{archive}"
        module = "start.mjs" if name == "pyodide" else f"{name}.mjs"
        text = config.substitute(interpreter=f"{interpreter}/{module}", bundle=bundle)
        settings = tomllib.loads(text)
        if name == "pyodide":  # start.mjs fetches it.
            settings.get("files", {}).pop(bundle, None)
        urls = [f"{pyscript}/{file}" for file in core if file != "core.js"]
        urls += [f"{interpreter}/{file}" for file in files if file != NOT_PRELOADED]
        return {
            "idiomorph": morph,
            "pyscript": pyscript,
            "preloads": "\n".join(map(_preload, urls)),
            "bundle": bundle,
            "script_type": script_type,
            "entry": "shortlist.browser.main",
            # As JSON in the page, it costs neither a request nor a TOML parser.
            "config": html.escape(json.dumps(settings), quote=False),
        }

    runtimes = {
        "pyodide": slots(
            "pyodide",
            "py",
            pyodide.interpreter(store, node_modules, sources),
            "app.zip",
            pyodide.bundle(store, node_modules, sources),
        ),
        "micropython": slots(
            "micropython",
            "mpy",
            micropython.interpreter(node_modules),
            "app.tar.gz",
            micropython.bundle(sources),
        ),
    }
    template = (checkout / "index.html").read_text(encoding="utf-8")
    return Manifest(files=store.published, site=site, template=template, slots=runtimes)


def _site_files(static: Path) -> Files:
    """Stylesheets, icons and the like. Those in styles/ are served as the rest of style.css."""
    files = read(static, "*.css", "*.svg", "*.png", "*.ico", "*.js", "*.webmanifest")
    parts = read(static, "style.css") | read(static, "styles/*.css")
    # The first paint waits for the stylesheet, and the first vote for the scripts.
    scripts = {name: jsmin(text) for name, text in files.items() if name.endswith(".js")}
    return {**files, **scripts, "style.css": cssmin(b"\n".join(parts.values()))}


def _preload(url: str) -> str:
    """A preload is used only if it is asked for in the same way as the later request."""
    how = 'rel="modulepreload"' if url.endswith("js") else 'rel="preload" as="fetch" crossorigin'
    return f'<link {how} href="{url}" fetchpriority="low">'
