"""Job ids in a query string."""

from typing import Annotated

from fastapi import Depends, Query

from fewer.asgi import Refusal
from shortlist.contract.limits import MAX_IDS


def split_ids(text: str, limit: int = MAX_IDS) -> list[str]:
    ids = list(dict.fromkeys(filter(None, map(str.strip, text.split(",")))))
    if len(ids) > limit:
        raise Refusal(422, f"A request may name {limit} jobs, not {len(ids)}.")
    return ids


async def _ids(
    ids: Annotated[str, Query(description="Job ids, with commas between.")],
) -> list[str]:
    return split_ids(ids)


Ids = Annotated[list[str], Depends(_ids)]
