"""The order of a list, given what is known of each job, and what must yet be known to settle it.

The server and the workers both call `arrange`: one to answer, the other to learn what to do next.
A settled order depends only on the estimates and on the scores that it asked for, never on those
that other lists happened to need. So its pages neither overlap nor leave a job out.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shortlist.server.catalogue.listing import Mask, Places

ENTRY = np.dtype(
    [
        ("number", "<i4"),
        ("prepared", "?"),
        ("estimate", "<f2"),  # Roughly the score. Until the job is prepared, by its words alone.
        ("shift", "<f2"),  # What preferences and votes add, for the order only.
        ("scored", "?"),
        ("score", "u1"),
        ("blocked", "?"),
    ]
)
Entries = NDArray[np.void]

CANDIDATES = 300
"""Jobs are scored this many at a time, best estimates first."""
CARRIED_OVER = 200
"""The worst of them compete again with the next lot, so that scores do not jump between pages."""
MAX_CANDIDATES = 1500
"""Further down, the estimates alone give the order."""


@dataclass(frozen=True)
class Order:
    """Each array holds places in the entries that were arranged."""

    places: Places
    missing: Places
    """What must be prepared or scored before the order is settled, most promising first."""
    considered: int
    """How many jobs must be prepared in all."""

    @property
    def is_settled(self) -> bool:
        return not self.missing.size


def arrange(
    entries: Entries, closed: Mask, *, by_match: bool, no_blockers: bool, depth: int
) -> Order:
    """Order the entries, as far as the first `depth`. Ties stay as they are given."""
    hidden = entries["blocked"] & no_blockers
    places = np.arange(len(entries))
    missing, considered = [places[:0]], 0
    if by_match:
        parts = []
        wanted = depth
        for part in (places[~closed], places[closed]):
            order, lacking = _by_match(entries[part], hidden[part], wanted)
            parts.append(part[order])
            if wanted > 0:
                missing.append(part[lacking])
                considered += len(part)
            wanted -= int(np.count_nonzero(~hidden[part]))
        places = np.concatenate(parts)
    places = places[~hidden[places]]
    if no_blockers and not any(map(len, missing)):
        # Looking past the page, where that is cheap, makes a short list's total exact.
        near = places[: max(depth, CANDIDATES)]
        due = entries["prepared"][near] | (np.arange(len(near)) < depth)
        missing.append(near[due & ~entries["scored"][near]])
        considered = max(considered, min(depth, len(places)))
    return Order(places, np.concatenate(missing), considered)


def _by_match(entries: Entries, hidden: Mask, depth: int) -> tuple[Places, Places]:
    """The order, and the jobs that it still waits for."""
    shift = entries["shift"].astype(np.float32)
    estimates = entries["estimate"] + shift
    values = np.where(entries["scored"], entries["score"] + shift, estimates)
    order = np.argsort(-estimates, kind="stable")
    unprepared = order[~entries["prepared"][order]]
    unscored, start = order[:0], 0
    for end in range(CANDIDATES, MAX_CANDIDATES + 1, CANDIDATES):
        pool = order[start:end].copy()
        order[start:end] = pool[np.argsort(-values[pool], kind="stable")]
        unscored = pool[entries["prepared"][pool] & ~entries["scored"][pool]]
        start = end - CARRIED_OVER
        if unscored.size or end >= len(order) or np.count_nonzero(~hidden[order[:start]]) >= depth:
            break
    return order, np.concatenate([unscored, unprepared])
