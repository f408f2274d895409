"""An outbox's surroundings in virtual time, with a record of all that it did."""

from fewer import Lane, Outbox, Response
from fewer.testing import FakeBrowser

LANES = [
    Lane("vote", size=4, quiet=5, age=15),
    Lane("view", size=5, quiet=30, age=30, expendable=True),
    Lane("urgent", size=2, quiet=1, age=2, expendable=True),
]


def accept(request):
    results = [{"id": report["id"], "status": "stored"} for report in request.body["reports"]]
    return Response(200, {"results": results})


def unavailable(request):
    return Response(503)


def silent(request):
    return None


def too_many(seconds):
    return lambda request: Response(429, None, {"Retry-After": str(seconds)})


class Rig(FakeBrowser):
    """Tests tell reports apart by their `data`."""

    def __init__(self, server=accept, **options):
        super().__init__(server, **options)
        self.causes = []
        self.changes = []
        self.drops = []
        self.wait = self.clock.advance

    def outbox(self, url="/reports", **options):
        """An outbox in a new tab, which is its `tab`, once the page has loaded."""
        outbox = self.loading(url, **options)
        self.wait(0)
        return outbox

    def loading(self, url="/reports", **options):
        tab = self.open()
        tab.on("trace", lambda what, facts: what == "flush" and self.causes.append(facts["cause"]))
        defaults = {
            "owner": "me",
            "lanes": LANES,
            "on_change": lambda report, waiting: self.changes.append((report["data"], waiting)),
            "on_drop": lambda report, reason: self.drops.append((report["data"], reason)),
        }
        outbox = Outbox(tab, url, **defaults | options)
        outbox.tab = tab
        return outbox

    @property
    def batches(self):
        return [[r["data"] for r in each.request.body["reports"]] for each in self.exchanges]

    @property
    def sent(self):
        return [data for batch in self.batches for data in batch]

    @property
    def times(self):
        return [round(exchange.time, 3) for exchange in self.exchanges]

    @property
    def kept(self):
        """The keys of the reports in localStorage or the mirror."""
        return {key for key in self.stored | self.mirrored if ":report:" in key}


def add(outbox, kind, *data):
    return [outbox.add(kind, each) for each in data]


def waiting(outbox):
    return [report["data"] for report in outbox.waiting()]
