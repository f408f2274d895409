"""Water a pot, and wait for it to flower."""

import sill
from settings import API

from fewer import Batcher, Lane, Outbox, Poller, Request, Response
from fewer.browser import Browser

browser = Browser(API, headers={"X-Garden": "kitchen"})
sill.build()


# The poller waits for flowers.
def ask_for_blooms(pots: list[str]) -> Request:
    return Request("POST", "/v1/blooms", {"pots": pots})


def read_blooms(body: dict) -> dict:
    return {bloom["pot"]: bloom for bloom in body["open"]}


poller = Poller(browser, ask_for_blooms, sill.bloom, read=read_blooms)


# The batcher reads the pots.
batcher = Batcher(browser, "/v1/bundle")


async def look_at(pots: list[str]) -> None:
    calls = [batcher.get(f"/v1/pots/{pot}") for pot in pots]
    for call in calls:
        show(await call)


def show(response: Response) -> None:
    if not response.ok:
        sill.say(response.problem)
        return
    sill.show(response.body)
    if response.body["waterings"]:
        poller.watch([response.body["pot"]])


def changed(report: dict, waiting: bool) -> None:
    sill.count(report["id"], waiting)
    if not waiting:
        batcher.get(f"/v1/pots/{report['data']}").then(show)


# The outbox carries the water.
def pour(reports: list[dict]) -> Request:
    cans = [{"key": report["id"], "pot": report["data"]} for report in reports]
    return Request("PUT", "/v1/waterings", {"cans": cans})


def read_poured(response: Response, reports: list[dict]) -> list[dict]:
    return [{"id": key, "status": "stored"} for key in response.body["poured"]]


lanes = [Lane("water", size=3, quiet=2)]
outbox = Outbox(browser, pour, name="sill", lanes=lanes, read=read_poured, on_change=changed)

sill.on_water(lambda pot: outbox.add("water", pot))
await look_at(sill.POTS)  # noqa: F704  (PyScript allows it)
