"""Data in, HTML out, with no I/O: so the server can draw a first screen with these too."""
