"""The batch endpoint's entry in the OpenAPI document."""

from fewer.asgi import Refusal
from shortlist.contract.batches import Batch, BatchReply
from shortlist.server.api.routing import json_router

router = json_router("batch")


@router.post("/batch")
async def batch(body: Batch) -> BatchReply:
    """Several calls in one request, each with its own status."""
    # `fewer.asgi.BatchEndpoint` answers a batch before any route is reached, so only a part of
    # another batch could come here.
    raise Refusal(400, "A batch cannot hold a batch.")
