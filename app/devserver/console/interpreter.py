"""Runs in the Pyodide worker, where blocking harms nobody.

It hears source code on a `BroadcastChannel`, and answers with `[kind, text]` as JSON. The kind
is `output`, `error`, or `ready` once it can take more.
"""

import builtins
import io
import json
import pprint
import sys
import time
import traceback
import urllib.request
from typing import Any

import js
import pyodide_http
from pyodide.code import eval_code_async
from pyodide.ffi import create_proxy

from devserver.console.api import SiteClient

FILE_NAME = "<console>"
# Without pauses, an endless loop of prints would keep the page too busy to take a click on Restart.
WRITES_PER_PAUSE, PAUSE = 100, 0.025


class Stream(io.TextIOBase):
    def __init__(self, channel: Any, kind: str) -> None:
        self._channel = channel
        self._kind = kind
        self._writes = 0

    def write(self, text: str) -> int:
        self._channel.postMessage(json.dumps([self._kind, text]))
        self._writes += 1
        if self._writes % WRITES_PER_PAUSE == 0:
            time.sleep(PAUSE)
        return len(text)


def serve(channel_name: str) -> None:
    pyodide_http.patch_urllib()
    channel, site = js.BroadcastChannel.new(channel_name), str(js.location.origin)
    names = {"__name__": "__main__", "site": site, "api": SiteClient(site), "urllib": urllib}
    ready = Stream(channel, "ready")

    async def run(event: Any) -> None:
        sys.stdout, sys.stderr = Stream(channel, "output"), Stream(channel, "error")
        try:
            value = await eval_code_async(event.data, names, filename=FILE_NAME)
            if value is not None:
                vars(builtins)["_"] = value
                print(pprint.pformat(value, sort_dicts=False))
        except BaseException as error:  # Even `exit()` leaves the console running.
            sys.stderr.write(_describe(error))
        ready.write("")

    channel.onmessage = create_proxy(run)
    ready.write("")


def _describe(error: BaseException) -> str:
    """The traceback, from the first frame that was typed."""
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != FILE_NAME:
        frame = frame.tb_next
    return "".join(traceback.format_exception(type(error), error, frame))
