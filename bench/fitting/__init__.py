"""Fits the small weights in `shortlist/server/matching/fitted`. Run `python -m bench.fitting`."""
