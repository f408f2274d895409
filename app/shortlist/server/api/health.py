"""The check that a load balancer or an uptime monitor makes."""

from shortlist.contract.problems import Health
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit

router = json_router("health")


@router.get("/healthz")
def healthy(visit: CurrentVisit) -> Health:
    """503 if the database cannot be read. The server listens only once its jobs are loaded."""
    visit.site.database.check()
    return {"status": "ok"}
