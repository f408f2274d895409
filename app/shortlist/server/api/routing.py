"""Routes that return a type from the contract.

mypy checks what such a route returns, and the type becomes its schema in the OpenAPI document.
FastAPI would also validate and copy each reply, so here it is handed over as finished JSON.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute


def json_router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=_JSONRoute)


class _JSONRoute(APIRoute):
    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        @wraps(endpoint)
        def in_thread(**arguments: Any) -> Response:
            return _reply(endpoint(**arguments), arguments.get("response"))

        @wraps(endpoint)
        async def on_loop(**arguments: Any) -> Response:
            return _reply(await endpoint(**arguments), arguments.get("response"))

        wrapped = on_loop if inspect.iscoroutinefunction(endpoint) else in_thread
        super().__init__(path, wrapped, **options)


def _reply(body: object, response: Response | None) -> Response:
    """A route sets headers through a parameter named `response`, or returns a whole reply."""
    if isinstance(body, Response):
        return body
    return JSONResponse(body, headers=response.headers if response else None)
