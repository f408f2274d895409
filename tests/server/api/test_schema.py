import subprocess
import sys
from pathlib import Path

from tests.servers import Server


def test_schemathesis_finds_no_server_error(tmp_path, database_url):
    env = {"SHORTLIST_DATABASE_URL": database_url or ""}
    with Server(tmp_path / "data", "--rate", 100_000, "--no-worker", env=env) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run"]
        command += [server.url + "/api/openapi.json", "--checks", "not_a_server_error"]
        command += ["--seed", "1", "--max-examples", "25", "--phases", "examples,coverage,fuzzing"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "Traceback" not in server.log
