"""Anonymous visitors: who they are, their résumés, and what they report."""
