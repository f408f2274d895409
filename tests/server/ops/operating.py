"""Short ways to act as the operator."""

import lxml.html

from shortlist.server.ops.access import operator_token

SIMULATED = {"Shortlist-Simulated": "1"}


def signed_in(client, database):
    client.headers["Authorization"] = f"Bearer {operator_token(database)}"
    return client


def text_of(reply):
    """A page's words, with one space between them."""
    return " ".join(" ".join(lxml.html.fromstring(reply.text).itertext()).split())
