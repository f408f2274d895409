"""New York City's file, where it is at hand."""

import re

from shortlist.server.postings.reading import read_postings


def test_every_job_comes_out_readable(shared_data):
    jobs = {
        job.reference: job for _, job in read_postings(shared_data / "nyc-jobs.csv.gz")
    }.values()
    assert len(jobs) == 1224
    assert all(job.employer and job.location and job.posted for job in jobs)
    assert {(job.pay_period, job.currency) for job in jobs if job.pay_max} == {
        (period, "USD") for period in ("hour", "day", "year")
    }
    assert not any(job.pay_min == 0 for job in jobs)
    assert sum(not job.instructions for job in jobs) == 706
    texts = [job.description + job.qualifications + job.preferred for job in jobs]
    assert not [text for text in texts if re.search("â€|Â|•|\t|  ", text)]
    lines = [line for job in jobs for line in job.description.split("\n")]
    assert sum(len(line) > 1000 for line in lines) < len(lines) / 100
