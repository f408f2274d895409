"""Editing the Windowsill example while it runs, on a scratch copy."""

import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.servers import CHECKOUT

pytestmark = pytest.mark.slow


def test_a_reload_runs_the_edited_page_and_library(visit, tmp_path):
    for folder in ("examples/windowsill", "wheels/fewer", "app/fewer"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    (tmp_path / "node_modules").symlink_to(CHECKOUT / "node_modules")
    main = tmp_path / "examples/windowsill/page/main.py"
    os.utime(main, (0, 0))  # The older a file, the longer browsers keep it unasked.

    command = [sys.executable, tmp_path / "examples/windowsill/run.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            page = visit(SimpleNamespace(url=url)).page
            page.goto(url + "/micropython.html")
            expect(page.locator(".waterings").first).to_have_text("Waterings: 0")

            with (tmp_path / "app/fewer/__init__.py").open("a") as library:
                library.write("EDIT = 'Edited'\n")
            main.write_text("import fewer, js\njs.document.title = fewer.EDIT\n")
            page.reload()
            expect(page).to_have_title("Edited")
        finally:
            process.terminate()
