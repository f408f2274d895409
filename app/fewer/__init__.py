"""Ask the server less, and lose nothing: a poller, an outbox and a batcher.

The three do no I/O of their own. Give them a `fewer.browser.Browser` in a page, or a
`fewer.testing.Tab` in a test.
"""

# isort: off
import fewer._micropython  # noqa: F401  (first, because the others rely on it)

# isort: on
from fewer.batcher import Batcher, Call
from fewer.host import Host
from fewer.lanes import Lane
from fewer.messages import Request, Response
from fewer.outbox import Outbox
from fewer.poller import Poller
from fewer.schedules import doubling, every, fibonacci, linear

__all__ = [
    "Batcher",
    "Call",
    "Host",
    "Lane",
    "Outbox",
    "Poller",
    "Request",
    "Response",
    "doubling",
    "every",
    "fibonacci",
    "linear",
]
