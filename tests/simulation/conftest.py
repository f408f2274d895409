"""A worker that runs when told."""

from tests.api.conftest import model, scorer, worker

__all__ = ["model", "scorer", "worker"]
