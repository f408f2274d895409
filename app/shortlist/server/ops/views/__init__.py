"""The operator pages, as functions from data to HTML."""
