"""Short ways to say what a test sends and expects."""

from pathlib import Path
from uuid import uuid4

A, B, C = "sample-001", "sample-002", "sample-003"
RESUMES = Path(__file__).parents[1] / "resumes"


def report(client, kind, at=1, **data):
    owner = client.get("/api/me").json()["id"]
    return {"id": str(uuid4()), "kind": kind, "owner": owner, "at": at, "data": data}


def vote(client, job, choice, at=1):
    return report(client, "vote", at, job=job, choice=choice)


def send(client, *reports):
    """The status of each."""
    reply = client.post("/api/reports", json={"reports": reports})
    assert reply.status_code == 200, reply.text
    return [result["status"] for result in reply.json()["results"]]


def batch(client, *parts):
    parts = [{"method": "GET", "url": p} if isinstance(p, str) else p for p in parts]
    requests = [{"id": str(n), **part} for n, part in enumerate(parts)]
    return client.post("/api/batch", json={"requests": requests})


def scores(client, *jobs):
    return client.get("/api/scores", params={"ids": ",".join(jobs)}).json()["scores"]


def problem(reply, status):
    """The cause that a problem reply names."""
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/problem+json"
    assert reply.json()["status"] == status
    return reply.json()["detail"]
