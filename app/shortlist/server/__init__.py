"""The part that runs on CPython: API, search, scoring, storage, import and commands."""
