"""localStorage, and IndexedDB as its mirror."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js
from pyscript.ffi import create_proxy, to_js

from fewer.browser.values import attempt, read_property, to_python

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Every report is written, and each JS object that crosses to or from Python costs about as much
# as the write itself, so none does. The function that this gives says if the database was open.
_writer_for = js.Function.new(
    "database",
    """return (key, value) => {
      let transaction;
      try {
        const durability = value === undefined ? "default" : "strict";
        transaction = database.transaction("text", "readwrite", { durability });
        const store = transaction.objectStore("text");
        value === undefined ? store.delete(key) : store.put(value, key);
        transaction.commit(); // Now, not when this task ends.
      } catch {}
      return Boolean(transaction);
    }""",
)
# Even looking at localStorage can throw. These give false for a throw, and true for no value.
_get = js.Function.new(
    "key", "try { return localStorage.getItem(key) ?? true } catch { return false }"
)
_set = js.Function.new(
    "key", "value", "try { localStorage.setItem(key, value); return true } catch { return false }"
)
_remove = js.Function.new(
    "key", "try { localStorage.removeItem(key); return true } catch { return false }"
)
_commit = js.Function.new("transaction", "try { transaction.commit() } catch {}")
_first_event = js.Function.new(
    "target",
    "...types",
    "return new Promise((hear) => types.forEach((type) => target.addEventListener(type, hear)))",
)
# An open connection would block another tab's upgrade or deletion. The next use opens a new one.
_close_on_upgrade = js.Function.new("database", "database.onversionchange = () => database.close()")


class LocalStorage:
    def get(self, key: str) -> str | None:
        value = _get(key)
        if value is False:
            raise OSError("The browser refused getItem.")
        return None if value is True else str(value)

    def set(self, key: str, value: str) -> None:
        if not _set(key, value):
            raise OSError("The browser refused setItem.")

    def remove(self, key: str) -> None:
        if not _remove(key):
            raise OSError("The browser refused removeItem.")

    def keys(self) -> list[str]:
        keys: list[str] = to_python(
            attempt(js.Object, "keys", read_property(js.window, "localStorage"))
        )
        return keys


class IndexedDB:
    """Text by key, in the database `fewer`. Where IndexedDB is unusable, nothing is kept."""

    def __init__(self) -> None:
        self._database: Any = None
        self._waiting: list[Callable[[], None]] | None = None
        self._strict = to_js({"durability": "strict"})
        self._open()

    def set(self, key: str, value: str) -> None:
        if not self._write(key, value):
            self._when_open(lambda: self._write(key, value))

    def remove(self, key: str) -> None:
        self._when_open(lambda: self._write(key))

    def load(self, prefix: str, on_loaded: Callable[[dict[str, str]], None]) -> None:
        def read(transaction: Any, store: Any) -> None:
            span = js.IDBKeyRange.bound(prefix, prefix + "\uffff")
            keys, values = store.getAllKeys(span), store.getAll(span)

            def finish(event: Any) -> None:
                on_loaded(dict(zip(to_python(keys.result), to_python(values.result))))

            _on_outcome(transaction, "complete", finish, "abort", lambda event: on_loaded({}))

        self._transact(read, lambda: on_loaded({}))

    def set_default(self, key: str, value: str, on_kept: Callable[[str], None]) -> None:
        """Store `value` unless some tab has stored one. `on_kept` gets whichever stands."""

        def add(transaction: Any, store: Any) -> None:
            attempt(store, "add", value, key)  # This aborts the transaction if there is one.
            _on_outcome(transaction, "complete", kept, "abort", look)

        def kept(event: Any = None) -> None:
            on_kept(value)

        def look(event: Any) -> None:
            self.load(key, lambda values: on_kept(values.get(key, value)))

        def add_if_absent(values: dict[str, str]) -> None:
            if key in values:
                on_kept(values[key])
            else:
                self._transact(add, kept, durable=True)

        self.load(key, add_if_absent)

    def _transact(
        self,
        work: Callable[[Any, Any], None],
        on_failure: Callable[[], None],
        durable: bool = False,
    ) -> None:
        def begin() -> bool:
            options = [self._strict] if durable else []
            try:
                transaction = attempt(self._database, "transaction", "text", "readwrite", *options)
            except OSError:
                return False
            try:
                work(transaction, transaction.objectStore("text"))
            except OSError:
                on_failure()
            else:  # Otherwise a page that is frozen as it is left would keep the store locked.
                _commit(transaction)
            return True

        self._when_open(begin, on_failure)

    def _when_open(
        self, begin: Callable[[], bool], on_failure: Callable[[], None] | None = None
    ) -> None:
        """`begin` returns whether it could start a transaction."""
        if self._waiting is not None:
            self._waiting.append(lambda: self._when_open(begin, on_failure))
        elif not begin():
            if self._database is not None:  # The browser has closed it, so open it again.
                self._open()
                self._when_open(begin, on_failure)
            elif on_failure:
                on_failure()

    def _open(self) -> None:
        self._database = None
        self._write: Callable[..., bool] = lambda *arguments: False
        try:
            request = attempt(read_property(js.window, "indexedDB"), "open", "fewer")
        except OSError:
            return
        self._waiting = []

        def opened(event: Any) -> None:
            try:
                if event.type == "success":
                    _close_on_upgrade(request.result)
                attempt(request.result, "transaction", "text", "readwrite")
                self._database = request.result
                self._write = _writer_for(self._database)
            except OSError:
                pass
            waiting, self._waiting = self._waiting or [], None
            for work in waiting:
                work()

        def create(event: Any) -> None:
            request.result.createObjectStore("text")

        request.onupgradeneeded = create_proxy(create)
        _on_outcome(request, "success", opened, "error", opened)


def _on_outcome(
    target: Any,
    success: str,
    on_success: Callable[[Any], None],
    failure: str,
    on_failure: Callable[[Any], None],
) -> None:
    """Wait for one of two events. A promise does it, because its callbacks need no proxy."""
    outcome = _first_event(target, success, failure)
    outcome.then(lambda event: (on_success if event.type == success else on_failure)(event))
