"""What the server and the pages agree on: the shape of each request and reply, and the limits.

The shapes are TypedDicts, in one module for each area. mypy checks both sides against them, and
the OpenAPI document is made from them. Browser code imports them only under `TYPE_CHECKING`:
`limits` is the one module here that is sent to the browser.

`TypedDict` comes from `typing_extensions`, because Pydantic cannot read Python 3.11's own.
"""
