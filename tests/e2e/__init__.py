"""A package, so that Playwright stops when its tests end: its event loop bars `asyncio.run`."""
