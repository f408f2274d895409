"""How far the match score can be trusted. docs/scores.md reports these measures."""
