"""Ordering a list of jobs for one person, from what the workers have found out about them.

`scoring/ranker.py` is the workers' side. docs/searching.md describes the method.
"""
