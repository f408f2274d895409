"""A self-hosted job search."""
