"""`make test-install`: the last commit, installed as a user would. It needs the internet."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.chromium import ARGS, find_chromium
from tests.e2e.visitor import Visitor
from tests.servers import CHECKOUT, Server


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def built_wheel(folder):
    run("git", "clone", "--quiet", CHECKOUT, folder / "clone")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "clone")
    return next(folder.glob("shortlist-*.whl"))


def git_url(folder):
    return "git+" + CHECKOUT.as_uri()


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_shortlist_searches_scores_and_saves_votes(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    programs = tmp_path / "venv/bin"
    run(sys.executable, "-m", "venv", programs.parent)
    run(programs / "pip", "install", "--quiet", source(tmp_path))
    # No Node on the path, and no model in the cache.
    env = {"PATH": os.fspath(programs), "HF_HOME": os.fspath(tmp_path / "hub")}

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=find_chromium(), args=ARGS)
        for runtime in ("pyodide", "micropython"):
            command = [programs / "shortlist", "serve", "--runtime", runtime]
            with Server(tmp_path / runtime, command=command, env=env) as server:
                look_and_vote(Visitor(chromium.new_context(), server.url))
    assert any((tmp_path / "hub").rglob("model_quantized.onnx"))


def look_and_vote(visitor):
    visitor.open("/")
    visitor.search("analyst")
    assert max(visitor.scores().values()) > 50
    job = visitor.vote("Yes")
    visitor.go("Shortlist")
    visitor.until(lambda: visitor.me()["votes"] == {job: "yes"})
    visitor.check()
    visitor.context.close()
