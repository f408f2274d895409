"""Builds what browsers download, from a checkout and its node_modules, into static/built/."""
