"""Where votes, Applied marks and views arrive."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, SkipValidation

from shortlist.server.api.limits import REPORTS
from shortlist.server.api.visit import Visiting
from shortlist.server.visitors import reports
from shortlist.server.visitors.reports import Applied, View, Vote

router = APIRouter(tags=["reports"])


class Reports(BaseModel):
    # Each is validated later and alone, so that a bad one does not spoil the others.
    reports: Annotated[list[SkipValidation[Vote | Applied | View]], Field(max_length=REPORTS)]


@router.post("/reports")
def apply_reports(visit: Visiting, body: Reports) -> JSONResponse:
    """Each result is `stored`, `duplicate`, `rejected` with a reason, or `retry`."""
    results = reports.apply(visit.site.database, visit.visitor.id, body.reports)
    visit.usage.note_reports(body.reports, results)
    return JSONResponse({"results": results})
