"""Every error as an RFC 9457 problem that names its cause."""

import logging
from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.types import ASGIApp

from fewer.asgi import Refusal
from shortlist.contract.problems import Problem
from shortlist.server.storage.failures import UNAVAILABLE

log = logging.getLogger(__name__)


def unavailable(error: Exception) -> Refusal:
    log.warning("The database is unavailable: %s", error)
    return Refusal(
        503, "The database is busy, full or out of reach. Try again.", {"Retry-After": "2"}
    )


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            refusal = error
        case RequestValidationError():
            causes = [f"{_place(each['loc'])}: {each['msg']}" for each in error.errors()[:3]]
            refusal = Refusal(422, "; ".join(causes))
        case HTTPException():
            refusal = Refusal(error.status_code, error.detail, error.headers)
        case _:
            refusal = unavailable(error)
    answer = refusal.answer()
    return Response(answer.body, answer.status, {k.decode(): v.decode() for k, v in answer.headers})


def _place(location: tuple[str | int, ...]) -> str:
    return ".".join(map(str, location[1:] or location))


HANDLERS: dict[Any, Callable[..., Any]] = dict.fromkeys(
    [Refusal, RequestValidationError, HTTPException, *UNAVAILABLE], _answer
)

RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {
        "description": description,
        "content": {"application/problem+json": {"schema": TypeAdapter(Problem).json_schema()}},
    }
    for status, description in [("4XX", "The request was refused."), ("503", "Try again later.")]
}


def answering(app: ASGIApp) -> ASGIApp:
    """For an app outside FastAPI, whose errors should look the same."""
    return ExceptionMiddleware(app, HANDLERS)
