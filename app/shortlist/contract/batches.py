"""Several calls in one request. `fewer` writes and reads these; docs/protocol.md has the rules."""

from typing import Annotated, Any, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from fewer.messages import PART_METHODS
from shortlist.contract.limits import MAX_BATCH_PARTS


class BatchPart(TypedDict):
    id: str
    method: NotRequired[Annotated[str, Field(json_schema_extra={"enum": list(PART_METHODS)})]]
    url: Annotated[str, Field(pattern="^/api/", examples=["/api/search?q=nurse"])]
    headers: NotRequired[dict[str, str]]
    body: NotRequired[Any]


class Batch(TypedDict):
    requests: Annotated[list[BatchPart], Field(max_length=MAX_BATCH_PARTS)]


class PartReply(TypedDict):
    """`batchable` is false for a part that was refused here, and might do better alone."""

    id: str
    status: int
    body: Any
    headers: NotRequired[dict[str, str]]
    batchable: NotRequired[bool]


class BatchReply(TypedDict):
    """Matched to the requests by id."""

    responses: list[PartReply]
