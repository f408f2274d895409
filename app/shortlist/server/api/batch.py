"""The batch endpoint's entry in the OpenAPI description.

`fewer.asgi.BatchEndpoint` answers it before any route is reached, so it has no route of its own.
"""

from typing import Any

from fewer.asgi import METHODS
from shortlist.server.api.limits import BATCH_PARTS

_PART = {
    "type": "object",
    "required": ["id", "url"],
    "properties": {
        "id": {"type": "string"},
        "method": {"enum": list(METHODS), "default": "GET"},
        "url": {"type": "string", "pattern": "^/api/", "examples": ["/api/search?q=nurse"]},
        "headers": {"type": "object", "additionalProperties": {"type": "string"}},
        "body": {},
    },
}
_BATCH = {
    "type": "object",
    "required": ["requests"],
    "properties": {"requests": {"type": "array", "items": _PART, "maxItems": BATCH_PARTS}},
}


def describe(description: dict[str, Any]) -> None:
    description["paths"]["/api/batch"] = {
        "post": {
            "summary": "Several calls in one request, each with its own status",
            "requestBody": {"required": True, "content": {"application/json": {"schema": _BATCH}}},
            "responses": {"200": {"description": "`responses`, matched to the requests by id."}},
        }
    }
