"""The garden's API. It keeps everything in memory, and knows nothing of `fewer` but the batch."""

import json
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from fastapi import Body, Depends, FastAPI, Header
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp

from fewer.asgi import BatchEndpoint

SECONDS_TO_BLOOM = 1.5

Name = Literal["sunflower", "tulip", "rose", "hibiscus"]
PLANTS = {
    "sunflower": ("🌻", "Wants the brightest corner."),
    "tulip": ("🌷", "Keeps growing in the vase."),
    "rose": ("🌹", "Mind the thorns."),
    "hibiscus": ("🌺", "Each flower lasts a day."),
}


@dataclass
class Pot:
    waterings: dict[str, float] = field(default_factory=dict)  # When each arrived, by its key.

    @property
    def in_bloom(self) -> bool:
        return any(time.monotonic() > at + SECONDS_TO_BLOOM for at in self.waterings.values())


@dataclass
class Can:
    key: str
    pot: Name


class AsciiJSON(JSONResponse):
    """Like many servers, this one writes 🌻 as two escapes."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


gardens: dict[str, dict[str, Pot]] = defaultdict(lambda: defaultdict(Pot))
api = FastAPI(default_response_class=AsciiJSON, openapi_url=None)


async def named_garden(x_garden: Annotated[str, Header()]) -> dict[str, Pot]:
    return gardens[x_garden]


Garden = Annotated[dict[str, Pot], Depends(named_garden)]


@api.get("/v1/pots/{pot}")
async def look(garden: Garden, pot: Name) -> dict[str, Any]:
    return {"pot": pot, "note": PLANTS[pot][1], "waterings": len(garden[pot].waterings)}


@api.put("/v1/waterings")
async def water(garden: Garden, cans: Annotated[list[Can], Body(embed=True)]) -> dict[str, Any]:
    for can in cans:
        garden[can.pot].waterings.setdefault(can.key, time.monotonic())
    return {"poured": [can.key for can in cans]}


@api.post("/v1/blooms")
async def blooms(garden: Garden, pots: Annotated[list[Name], Body(embed=True)]) -> dict[str, Any]:
    return {
        "open": [{"pot": pot, "flower": PLANTS[pot][0]} for pot in pots if garden[pot].in_bloom]
    }


def create_app(page_origin: str) -> ASGIApp:
    return CORSMiddleware(
        BatchEndpoint(api, path="/v1/bundle", prefix="/v1/"),
        allow_origins=[page_origin],
        allow_methods=["GET", "POST", "PUT"],
        allow_headers=["X-Garden", "Prefer"],
        expose_headers=["Retry-After"],
    )
