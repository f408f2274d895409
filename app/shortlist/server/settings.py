"""What an operator can choose."""

from dataclasses import dataclass

from shortlist.bundler.manifest import Runtime


@dataclass(frozen=True)
class Settings:
    runtime: Runtime = "pyodide"
    hosts: tuple[str, ...] = ()
    """Names that the site answers to, besides `localhost` and bare addresses."""
    rate: float = 50
    """Calls a second for one visitor. `api.throttle` derives the other rates from it."""
    held_polls: int = 2000
    """The most polls that this process holds at once."""
