"""The first release's score, taken from git and run in a process of its own, as a baseline."""

import json
import os
import subprocess
import sys
import tempfile
from typing import Any

from bench.quality.data import CHECKOUT
from shortlist.server.postings.posting import Posting

RELEASE = "39018d4"
_TEXTS = ("title", "description", "qualifications", "preferred")
_PROGRAM = """
import json, sys, time
from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import load_model
from shortlist.server.postings.posting import Posting

texts, postings = json.load(sys.stdin)
matcher = Matcher(load_model())
resumes = [matcher.embed_resume(text) for text in texts]
start = time.process_time()
jobs = [matcher.embed_job(Posting(**posting)) for posting in postings]
scores = [[matcher.match(resume, job).score for job in jobs] for resume in resumes]
json.dump({"scores": scores, "seconds": time.process_time() - start}, sys.stdout)
"""


def score(resumes: list[str], jobs: list[Posting]) -> dict[str, Any]:
    """`scores`, by résumé and then job, and the processor `seconds` that the jobs took."""
    postings = [{name: getattr(job, name) for name in _TEXTS} for job in jobs]
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "app"], cwd=CHECKOUT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        output = subprocess.check_output(
            [sys.executable, "-c", _PROGRAM],
            input=json.dumps([resumes, postings]).encode(),
            env=os.environ | {"PYTHONPATH": f"{folder}/app"},
        )
    return json.loads(output)
