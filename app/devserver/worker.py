"""`shortlist worker`, but its errors also go to the dev server whose URL is the first argument."""

import json
import logging
import sys
import urllib.request
from contextlib import suppress

from devserver.errors import ErrorLogHandler, describe


def main(url: str, *options: str) -> None:
    def report(traceback: str) -> None:
        body = json.dumps({"traceback": traceback}).encode()
        request = urllib.request.Request(
            f"{url}/dev/errors", body, {"Content-Type": "application/json"}
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError):  # The server is restarting, and the error is in the log as well.
            direct.open(request, timeout=2).close()

    logging.getLogger("shortlist.server.scoring.worker").addHandler(ErrorLogHandler(report))
    try:
        from shortlist.server.commands.working import worker_command

        worker_command(options)
    except Exception as error:
        report(describe(error))
        raise


if __name__ == "__main__":
    main(*sys.argv[1:])
