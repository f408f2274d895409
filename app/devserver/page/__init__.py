"""The panel, which runs in the page on either interpreter."""
