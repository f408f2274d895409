import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from huggingface_hub import try_to_load_from_cache

from shortlist.server.matching.model import (
    REPOSITORY,
    TOKENIZER,
    WEIGHTS,
    ModelUnavailable,
    load_model,
)


@pytest.fixture
def empty_hub():
    """A hub on loopback that has no model, and lists the paths that it is asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_error(self.server.status)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status = [], 404
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def fetch(hub, **settings):
    return subprocess.run(
        [sys.executable, "-m", "shortlist.server.matching.model"],
        env=os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"} | settings,
        capture_output=True,
        text=True,
    )


def test_a_vector_does_not_depend_on_its_neighbours(model):
    among_others = model.embed(["Tax law " * 30, "Registered nurse", "x"])
    assert among_others[1].tolist() == model.embed(["Registered nurse"])[0].tolist()


def test_a_cached_model_asks_the_hub_nothing(model, empty_hub):
    assert fetch(empty_hub).returncode == 0
    assert empty_hub.asked == []


def test_a_failed_download_names_the_model_and_the_way_round(empty_hub, tmp_path):
    result = fetch(empty_hub, HF_HUB_CACHE=str(tmp_path), SHORTLIST_MODEL="")
    assert result.returncode == 1
    assert f"{REPOSITORY} could not be downloaded" in result.stderr
    assert "SHORTLIST_MODEL" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_hub_that_is_down_is_asked_once(empty_hub, tmp_path):
    empty_hub.status = 503
    assert fetch(empty_hub, HF_HUB_CACHE=str(tmp_path), SHORTLIST_MODEL="").returncode == 1
    assert len([path for path in empty_hub.asked if WEIGHTS in path]) == 1


def test_the_fingerprint_follows_the_files_content(model, monkeypatch, tmp_path):
    folder = os.environ.get("SHORTLIST_MODEL")
    for name in (WEIGHTS, TOKENIZER):
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        source = Path(folder, name) if folder else try_to_load_from_cache(REPOSITORY, name)
        shutil.copyfile(source, tmp_path / name)
    monkeypatch.setenv("SHORTLIST_MODEL", str(tmp_path))
    assert load_model().fingerprint == model.fingerprint
    with (tmp_path / WEIGHTS).open("ab") as weights:
        weights.write(b"\x32\x01x")  # ONNX's field for a description.
    assert load_model().fingerprint != model.fingerprint


def test_a_folder_without_the_model_says_what_it_lacks(monkeypatch, tmp_path):
    monkeypatch.setenv("SHORTLIST_MODEL", str(tmp_path))
    with pytest.raises(ModelUnavailable, match=f"has no {WEIGHTS}"):
        load_model()


def test_a_damaged_model_says_where_it_is(monkeypatch, tmp_path):
    for name in (WEIGHTS, TOKENIZER):
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        Path(tmp_path, name).write_text("not a model")
    monkeypatch.setenv("SHORTLIST_MODEL", str(tmp_path))
    with pytest.raises(ModelUnavailable, match="cannot be loaded") as raised:
        load_model()
    assert str(tmp_path) in str(raised.value)
