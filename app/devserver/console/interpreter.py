"""Runs in the Pyodide worker, where blocking harms nobody.

It hears source code on a `BroadcastChannel`, and answers with `[kind, text]` as JSON. The kind
is `output`, `error`, or `ready` once it can take more.
"""

import asyncio
import builtins
import io
import json
import pprint
import time
import traceback
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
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


class Interpreter:
    def __init__(self, channel: Any) -> None:
        site = str(js.location.origin)
        self._channel = channel
        self._sources: asyncio.Queue[str] = asyncio.Queue()
        self._builtins = dict(vars(builtins))  # Its own, with `_` for the last value.
        self._names = {
            "__name__": "__main__",
            "__builtins__": self._builtins,
            "site": site,
            "api": SiteClient(site),
            "urllib": urllib,
        }
        channel.onmessage = create_proxy(lambda event: self._sources.put_nowait(event.data))

    async def run(self) -> None:
        ready = Stream(self._channel, "ready")
        with self._output_to_page():  # A task may print between two entries.
            while True:
                ready.write("")
                source = await self._sources.get()
                with self._output_to_page():  # An entry may have replaced `sys.stdout`.
                    await self._evaluate(source)

    async def _evaluate(self, source: str) -> None:
        try:
            value = await eval_code_async(source, self._names, filename=FILE_NAME)
            if value is not None:
                self._builtins["_"] = value
                print(pprint.pformat(value, sort_dicts=False))
        except BaseException as error:  # Even `exit()` leaves the console running.
            Stream(self._channel, "error").write(_describe(error))

    @contextmanager
    def _output_to_page(self) -> Iterator[None]:
        output, errors = Stream(self._channel, "output"), Stream(self._channel, "error")
        with redirect_stdout(output), redirect_stderr(errors):
            yield


def serve(channel_name: str) -> None:
    pyodide_http.patch_urllib()
    interpreter = Interpreter(js.BroadcastChannel.new(channel_name))
    asyncio.create_task(interpreter.run())  # noqa: RUF006  The channel's listener keeps it alive.


def _describe(error: BaseException) -> str:
    """The traceback, from the first frame that was typed."""
    frame = error.__traceback__
    while frame and frame.tb_frame.f_code.co_filename != FILE_NAME:
        frame = frame.tb_next
    return "".join(traceback.format_exception(type(error), error, frame))
