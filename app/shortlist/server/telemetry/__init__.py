"""Counting what visitors cost and do: running totals, and experiments."""
