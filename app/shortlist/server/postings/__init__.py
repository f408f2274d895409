"""Postings, and the readers that find them in files."""
