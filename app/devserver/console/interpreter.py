"""Runs in the Pyodide worker, where blocking harms nobody.

It hears source code on a `BroadcastChannel`, and answers with `[kind, text]` as JSON. The kind
is `output`, `error`, or `ready` once it can take more.
"""

import builtins
import io
import json
import pprint
import sys
import traceback
import urllib.request
from typing import Any

import js
import pyodide_http
from pyodide.code import eval_code_async
from pyodide.ffi import create_proxy

from devserver.console.api import SiteClient

FILE_NAME = "<console>"


class Stream(io.TextIOBase):
    def __init__(self, channel: Any, kind: str) -> None:
        self._channel = channel
        self._kind = kind

    def write(self, text: str) -> int:
        self._channel.postMessage(json.dumps([self._kind, text]))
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
