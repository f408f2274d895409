import json
import subprocess
import sys
from pathlib import Path

import pytest

import fewer

APP = Path(__file__).with_name("typed_app.py")


@pytest.mark.parametrize("checker", [["mypy", "--strict"], ["pyright"]], ids=["mypy", "pyright"])
def test_async_callbacks_and_reports_pass_a_type_checker(checker, tmp_path):
    (tmp_path / "app.py").write_text(APP.read_text())
    (tmp_path / "fewer").symlink_to(Path(fewer.__file__).parent)
    (tmp_path / "pyrightconfig.json").write_text(json.dumps({"typeCheckingMode": "strict"}))
    command = [sys.executable, "-m", *checker, "app.py"]
    checked = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
