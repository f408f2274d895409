"""The log of a server or worker, which stays readable through an outage."""

import logging

from shortlist.server.storage.failures import UNAVAILABLE, cause

REPEAT_AFTER = 60


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(OutageFilter())
    logging.basicConfig(
        format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING, handlers=[handler]
    )


class OutageFilter(logging.Filter):
    """Makes a database's failure one line, which each place in the code logs once a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._logged: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        raised = record.exc_info[1] if record.exc_info else None
        arguments = record.args if isinstance(record.args, tuple) else ()
        if not any(isinstance(each, UNAVAILABLE) for each in (raised, *arguments)):
            return True
        place = record.pathname, record.lineno
        if record.created < self._logged.get(place, 0) + REPEAT_AFTER:
            return False
        self._logged[place] = record.created
        record.args = tuple(cause(a) if isinstance(a, UNAVAILABLE) else a for a in arguments)
        if raised:
            record.msg, record.args = "%s: %s", (record.getMessage().rstrip("."), cause(raised))
            record.exc_info = record.exc_text = None
        return True
