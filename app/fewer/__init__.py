"""Ask the server less, and lose nothing: a poller, an outbox and a batcher.

The three do no I/O of their own. Give them a `fewer.browser.Browser` in a page, or a
`fewer.testing.Tab` in a test.
"""

# isort: off
import fewer._micropython  # noqa: F401  (first, because the others rely on it)

# isort: on
from fewer.batcher import Batcher
from fewer.calls import Call
from fewer.host import Host
from fewer.messages import Request, Response
from fewer.outbox import Outbox
from fewer.outbox.lanes import Lane
from fewer.outbox.store import Report
from fewer.poller import Poller
from fewer.schedules import doubling, every, fibonacci, linear
from fewer.tasks import poll

__all__ = [
    "Batcher",
    "Call",
    "Host",
    "Lane",
    "Outbox",
    "Poller",
    "Report",
    "Request",
    "Response",
    "doubling",
    "every",
    "fibonacci",
    "linear",
    "poll",
]
