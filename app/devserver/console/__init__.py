"""The Python console: a prompt in the page, and an interpreter in a worker."""
