"""Watching the checkout."""

import asyncio

import pytest

from devserver import sources


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    for folder in ("app/__pycache__", "static/built"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.setattr(sources, "CHECKOUT", tmp_path)


@pytest.mark.parametrize("source", ["app/new.py", "static/style.css", "index.html"])
def test_only_a_change_to_a_source_ends_the_wait(tmp_path, source):
    async def edit():
        waiting = asyncio.create_task(sources.changed_from(sources.version()))
        for other in ("app/__pycache__/a.pyc", "app/.a.swp", "static/built/a.js", "notes.txt"):
            (tmp_path / other).write_text("x")
        assert not (await asyncio.wait([waiting], timeout=0.3))[0]
        (tmp_path / source).write_text("x")
        await asyncio.wait_for(waiting, 20)

    asyncio.run(edit())


def test_a_change_made_while_the_server_started_is_not_missed(tmp_path):
    known = sources.version()
    (tmp_path / "app/new.py").write_text("x")
    asyncio.run(asyncio.wait_for(sources.changed_from(known), 20))
    assert sources.version() != known
