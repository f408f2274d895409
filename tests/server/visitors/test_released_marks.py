"""The first release's Applied marks, stored or still queued, are the first stage."""

import json
from contextlib import closing
from datetime import date

from shortlist.server.api import kept
from shortlist.server.storage.database import Database
from shortlist.server.visitors import reports
from tests import released

EXPORT = released.VISITORS["export"]


def test_each_mark_is_the_first_stage_on_the_day_that_it_was_made(tmp_path):
    stored = released.BROWSER["localStorage"]
    queued = [json.loads(value)["report"] for key, value in stored.items() if ":report:" in key]
    marks = {r["job"]: r["at"] for r in EXPORT["reports"] if r["kind"] == "applied"}
    marks |= {r["data"]["job"]: r["at"] for r in queued if r["kind"] == "applied"}
    with closing(Database(released.data_folder(tmp_path / "data"))) as database:
        reports.apply(database, EXPORT["id"], queued)
        with database.read() as connection:
            found = kept.export(connection, EXPORT["id"])
    assert sorted(marks) == ["d1", "n1", "n2"]
    assert {job: (a["stage"], a["dates"]) for job, a in found.items() if a["stage"]} == {
        job: ("applied", {"applied_on": str(date.fromtimestamp(at / 1000))})
        for job, at in marks.items()
    }
    assert not any(application["was"] for application in found.values())
