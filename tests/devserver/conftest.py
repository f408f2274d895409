"""The product's own app, to compare the dev server with."""

from tests.api.conftest import app, assets, client, new_client, settings, site

__all__ = ["app", "assets", "client", "new_client", "settings", "site"]
