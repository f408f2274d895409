"""Simulated visitors, over real HTTP."""

import asyncio
import signal
import socket
from math import comb
from random import Random
from statistics import mean, median

import httpx
import pytest
from click.testing import CliRunner

from shortlist.__main__ import main
from shortlist.server.telemetry.audience import audience_of
from shortlist.server.telemetry.comparison import FEWEST_VISITORS
from shortlist.simulation import crowd, workloads
from tests.servers import Server


def test_they_lose_nothing_to_a_killed_server(database, worker):
    async def kill_and_restart():
        async with httpx.AsyncClient(headers={"Authorization": "Bearer t"}) as operator:
            stored = 'shortlist_reports_total{status="stored",visitors="simulated"} 0.0'
            async with asyncio.timeout(30):
                while stored in (await operator.get(server.url + "/metrics")).text:
                    await asyncio.sleep(0.05)
        server.stop(signal.SIGKILL)
        await asyncio.to_thread(server.start)

    async def both():
        visits = asyncio.create_task(crowd.simulate(server.url, 4, 2, speed=40))
        await kill_and_restart()
        while not visits.done():
            await asyncio.to_thread(worker.drain)
            await asyncio.wait([visits], timeout=0.1)
        return visits.result()

    env = {"SHORTLIST_DATABASE_URL": database.postgres_url or "", "SHORTLIST_OPERATOR_TOKEN": "t"}
    with Server(database.folder, "--rate", 1000, "--no-worker", env=env) as server:
        arrived = [each for each in asyncio.run(both()) if each.id]
        assert any(visitor.reports for visitor in arrived)
        for visitor in arrived:
            kept = httpx.get(
                server.url + "/api/me/export", headers={"Cookie": visitor.cookie}
            ).json()
            assert (kept["id"], audience_of(visitor.id)) == (visitor.id, "simulated")
            assert sorted(r["id"] for r in kept["reports"]) == sorted(
                r["id"] for r in visitor.reports
            )
            assert {score["state"] for score in visitor.scores.values()} <= {"ready"}


@pytest.mark.parametrize(
    "url",
    ["http://jobs.example", "http://192.0.2.1", "http://127.0.0.1@jobs.example", "ftp://[::1]"],
)
def test_they_go_to_this_machine_alone(url, monkeypatch):
    monkeypatch.setattr(httpx, "AsyncClient", lambda *a, **k: pytest.fail("connected"))
    result = CliRunner().invoke(main, ["simulate", url])
    assert (result.exit_code, "not an address on this machine" in result.output) == (1, True)


@pytest.mark.parametrize("share", [0.25, 0.5, 0.75])
def test_the_default_crowd_fills_both_arms_of_an_experiment(share):
    size = main.commands["simulate"].make_context("simulate", ["url"]).params["visitors"]
    enough = range(FEWEST_VISITORS, size - FEWEST_VISITORS + 1)
    assert sum(comb(size, n) * share**n * (1 - share) ** (size - n) for n in enough) > 0.999


def test_a_site_that_is_not_running_gets_one_clear_line():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = CliRunner().invoke(main, ["simulate", f"127.0.0.1:{reserved.getsockname()[1]}"])
    assert (result.exit_code, "Start `shortlist serve` first" in result.output) == (1, True)


@pytest.mark.parametrize(
    ("workload", "length", "gap"),
    [(workloads.carousel_visit, 31, 2), (workloads.browsing_visit, 16, 8)],
)
def test_visits_have_the_stated_shape(workload, length, gap):
    visits = [workload(Random(seed)) for seed in range(1000)]
    assert mean(map(len, visits)) == pytest.approx(length, rel=0.1)
    assert median(each for visit in visits for each in visit) == pytest.approx(gap, rel=0.05)
