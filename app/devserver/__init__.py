"""The dev server and its tools. Only serve.py uses them, and the wheel leaves them out.

`command` imports nothing of Shortlist or fewer until it is ready to show an error in them.
`page` and `console` run in the browser.
"""
