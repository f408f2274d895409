"""The library's meeting with a real browser, on PyScript as shipped."""

import asyncio
import json
import textwrap
from importlib.resources import files
from types import SimpleNamespace

import pytest
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import (
    HTMLResponse,
    JSONResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Route, Router

from tests.chromium import ARGS, find_chromium
from tests.e2e.visitor import Visitor
from tests.servers import wait_until
from tests.sites import serving, stock_pyscript
from tests.wheel import fewer_wheel

SCRIPTS = {
    "pyodide": ("py", "/pyodide/pyodide.mjs"),
    "micropython": ("mpy", "/micropython/micropython.mjs"),
}
QUEUED = "Object.keys(localStorage).filter(key => key.includes(':report:')).length"

# `run(source, number)` runs the source's `main`, and leaves what it returns in `outcomes`.
RUNNER = """
import asyncio, json, js
from pyscript.ffi import create_proxy
from fewer import *
from fewer.browser import Browser

async def until(condition):
    while not condition():
        await asyncio.sleep(0.02)

async def finish(source):
    try:
        exec(source, globals())
        outcome = [await main(), None]
    except Exception as error:
        outcome = [None, repr(error)]
    js.window.outcome = json.dumps(outcome)

js.window.run = create_proxy(lambda source: bool(asyncio.create_task(finish(source))))
"""


def page_for(runtime, code=RUNNER, attribute=""):
    kind, interpreter = SCRIPTS[runtime]
    config = json.dumps({"interpreter": interpreter, "files": {"/fewer.whl": "./*"}})
    return (
        '<!doctype html><meta charset="utf-8"><script type="module" src="/pyscript/core.js">'
        f"</script><script type={kind} {attribute} config='{config}'>{code}</script>"
    )


def load(page, url):
    page.goto(url)
    page.wait_for_function("window.run !== undefined", timeout=90_000)
    return page


def run(page, body):
    """What `body` returns, as the body of an async function in the page."""
    source = "async def main():\n" + textwrap.indent(textwrap.dedent(body), "    ")
    page.evaluate("source => { window.outcome = null; run(source) }", source)
    value, error = json.loads(page.wait_for_function("window.outcome").json_value())
    assert error is None
    return value


@pytest.fixture(scope="module")
def lab():
    """Two origins of one app. `received` has each request for /reports, and `reply` its answer."""
    lab = SimpleNamespace(received=[], reply=None, edits=[], line_heard=False)

    async def echo(request):
        body = (await request.body()).decode()
        return JSONResponse({"headers": dict(request.headers), "body": body})

    async def stream(request):
        async def lines():
            yield b'\n{"a": "Zo\xc3'
            await asyncio.sleep(0.05)
            yield b'\xab \\ud83c\\udf3b"}\n'
            await asyncio.to_thread(wait_until, lambda: lab.line_heard)
            lab.line_heard = False
            yield b'{"b": 2}'

        assert "application/x-ndjson" in request.headers["accept"]
        return StreamingResponse(lines(), media_type="application/x-ndjson")

    async def heard(request):
        lab.line_heard = True
        return Response(status_code=204)

    async def reports(request):
        sent = (await request.json())["reports"]
        reply = lab.reply or JSONResponse({"results": [r | {"status": "stored"} for r in sent]})
        at = asyncio.get_running_loop().time()
        facts = {"at": at, "status": reply.status_code, "token": request.headers.get("x-token")}
        lab.received.append(SimpleNamespace(reports=sent, **facts))
        return reply

    async def edit(request):
        lab.edits.append(await request.json())
        await asyncio.sleep(0.02)
        lab.edits.append("done")
        return Response(status_code=204)

    pages = {f"/{runtime}": page_for(runtime) for runtime in SCRIPTS}
    in_a_worker = "from fewer.browser import Browser\nBrowser()"
    pages["/worker"] = page_for("micropython", in_a_worker, "worker")
    script = {"media_type": "text/javascript"}
    routes = [
        Route("/echo", echo, methods=["GET", "POST"]),
        Route("/stream", stream),
        Route("/heard", heard),
        Route("/reports", reports, methods=["POST"]),
        Route("/edit", edit, methods=["POST"]),
        Route("/expired", RedirectResponse("/login", 302), methods=["POST"]),
        Route("/login", HTMLResponse("<h1>Sign in</h1>")),
        Route("/sync.js", Response((files("fewer") / "sync.js").read_bytes(), **script)),
        Route("/worker.js", Response('importScripts("/sync.js")', **script)),
    ]
    app = Router(routes, default=stock_pyscript(pages, {"/fewer.whl": fewer_wheel()}))
    # Only the headers that the protocol has always needed, and the one that must not be sent.
    across = CORSMiddleware(app, ["*"], ["*"], allow_headers=["Prefer", "Authorization"])
    with serving(app) as lab.url, serving(across) as lab.other_url:
        yield lab


@pytest.fixture(scope="module", params=SCRIPTS)
def page(request, chromium, lab):
    """One page on each interpreter, as in a browser from before 2024."""
    with chromium.new_context() as context:
        visitor = Visitor(context, lab.url)
        load(visitor.page, f"{lab.url}/{request.param}")
        visitor.page.evaluate("delete Promise.withResolvers; delete Crypto.prototype.randomUUID")
        yield visitor.page
    visitor.check()


def test_a_browsers_headers_go_to_no_other_origin(page, lab):
    seen = run(
        page,
        f"""
        batcher = Batcher(Browser(headers={{"Authorization": "secret"}}), "/batch")
        urls = ["/echo", "{lab.url}/echo", "{lab.other_url}/echo", "{lab.other_url[5:]}/echo"]
        calls, seen = [batcher.get(url) for url in urls], []
        for call in calls:
            seen.append((await call).body["headers"].get("authorization"))
        return seen
        """,
    )
    assert seen == ["secret", "secret", None, None]


def test_a_redirect_to_a_login_page_is_seen_and_delivers_nothing(page):
    seen = run(
        page,
        """
        errors = []
        outbox = Outbox(
            Browser(),
            "/expired",
            read=lambda response, reports: [{"id": r["id"], "status": "stored"} for r in reports],
            on_error=lambda response, reports: errors.append(response),
        )
        outbox.add("vote", 1)
        outbox.flush()
        await until(lambda: errors)
        outbox.close()
        [error] = errors
        return error.status, error.redirected, error.needs_sign_in, len(outbox.waiting())
        """,
    )
    assert seen == [200, True, True, 1]


def test_an_open_tab_lets_another_upgrade_indexeddb_and_goes_on_using_it(page):
    write_and_read = """
        global browser
        browser, found = globals().get("browser") or Browser(), []
        browser.mirror.set("test", "{}")
        browser.mirror.load("test", found.append)
        await until(lambda: found)
        return found[0]
    """
    assert run(page, write_and_read.format("before")) == {"test": "before"}
    upgraded = page.evaluate("""() => new Promise((done) => {
        const request = indexedDB.open("fewer", 2);
        request.onblocked = () => done(false);
        request.onsuccess = () => done(!request.result.close());
    })""")
    assert upgraded
    assert run(page, write_and_read.format("after")) == {"test": "after"}


def test_gather_and_wait_for_take_calls(page):
    outcomes = run(
        page,
        """
        browser = Browser()
        batcher = Batcher(browser, "/batch")
        both = await asyncio.gather(batcher.get("/echo"), batcher.get("/echo"))
        in_time = await asyncio.wait_for(batcher.get("/echo"), 20)
        never = poll(browser, "/echo", lambda body: False)
        try:
            await asyncio.wait_for(never, 0.05)
        except asyncio.TimeoutError:
            return [each.status for each in both], in_time.status, (await never).status
        """,
    )
    assert outcomes == [[200, 200], 200, 0]


def test_a_forms_body_is_sent_as_it_is(page):
    bodies = run(
        page,
        """
        batcher = Batcher(Browser(headers={"Content-Type": "application/json"}), "/batch")
        form = js.FormData.new()
        form.append("name", "Zoe")
        typed = {"Content-Type": "application/x-www-form-urlencoded"}
        requests = [Request("POST", "/echo", body) for body in (form, js.URLSearchParams.new(form))]
        requests += [Request("POST", "/echo", "a=1", typed), Request("POST", "/echo", b"raw")]
        replies = await asyncio.gather(*[batcher.send(request) for request in requests])
        return [[r.body["headers"].get("content-type", ""), r.body["body"]] for r in replies]
        """,
    )
    (multipart_type, multipart), *others = bodies
    assert multipart_type.startswith("multipart/form-data; boundary=")
    assert 'name="name"\r\n\r\nZoe' in multipart
    assert [[kind.partition(";")[0], body] for kind, body in others] == [
        ["application/x-www-form-urlencoded", "name=Zoe"],
        ["application/x-www-form-urlencoded", "a=1"],
        ["", "raw"],
    ]


def test_a_streamed_result_arrives_before_its_reply_ends_even_across_origins(page, lab):
    heard = run(
        page,
        f"""
        browser, heard = Browser("{lab.other_url}"), []
        Poller(browser, "/stream", heard.append).watch(["a", "b"])
        await until(lambda: heard)
        await Batcher(browser, "/batch").get("/heard")
        await until(lambda: len(heard) == 2)
        return heard
        """,
    )
    assert heard == [{"a": "Zoë 🌻"}, {"b": 2}]


def test_a_browser_made_in_a_worker_says_what_to_do(visit, lab):
    visitor = visit(lab)
    visitor.page.goto(lab.url + "/worker")
    visitor.until(lambda: any("needs the page's main thread" in each for each in visitor.errors))
    visitor.errors.clear()


def test_two_tabs_that_come_online_together_send_each_edit_once_in_order(visit, lab):
    visitor = visit(lab)
    visitor.expect_network_errors()
    tabs = [
        load(tab, lab.url + "/micropython") for tab in (visitor.page, visitor.context.new_page())
    ]
    for tab in tabs:
        run(
            tab,
            """
            global outbox
            to_request = lambda report: Request("POST", "/edit", report["data"])
            outbox = Outbox(Browser(), to_request, name="edits", one_by_one=True)
            """,
        )
    visitor.context.set_offline(True)
    for number in range(10):
        run(tabs[number % 2], f"outbox.add('edit', {number})")
    visitor.context.set_offline(False)
    visitor.until(lambda: not any(tab.evaluate(QUEUED) for tab in tabs))
    assert lab.edits == [each for number in range(10) for each in (number, "done")]


def test_the_service_worker_sends_reports_after_the_last_tab_has_closed(playwright, lab, tmp_path):
    start = """
        global outbox
        browser = Browser(headers={{"X-Token": "{0}'s"}})
        lanes = [Lane("vote", size=2)]
        outbox = Outbox(browser, "/reports", owner="{0}", lanes=lanes, background_sync=True)
    """
    lab.reply = Response(None, 503, {"Retry-After": "3"})
    # A private window has no Background Sync, so this needs a profile.
    with playwright.chromium.launch_persistent_context(
        tmp_path, executable_path=find_chromium(), args=ARGS
    ) as context:
        page = load(context.new_page(), lab.url + "/micropython")
        page.evaluate("""async () => {
            await navigator.serviceWorker.register("/worker.js");
            await navigator.serviceWorker.ready;
        }""")
        run(page, start.format("bob") + "    outbox.add('vote', 'his')\n        outbox.close()")
        run(page, start.format("ann"))
        made = run(page, "return [outbox.add('vote', number) for number in range(2)]")
        page.wait_for_timeout(500)
        page.close()
        wait_until(lambda: len(lab.received) == 2)
        lab.reply = None
        wait_until(lambda: len(lab.received) == 3)

        page = load(context.new_page(), lab.url + "/micropython")
        assert page.evaluate(QUEUED) == 3
        run(page, start.format("ann") + "    await until(lambda: not outbox.waiting())")
        page.wait_for_timeout(300)
        assert page.evaluate(QUEUED) == 1
    by_page, refused, taken = lab.received
    assert [(each.reports, each.token) for each in lab.received] == [(made, "ann's")] * 3
    assert min(refused.at - by_page.at, taken.at - refused.at) >= 3
    assert taken.status == 200
