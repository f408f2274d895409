"""The dev server."""

from shortlist.server.commands.serving import serve_command

if __name__ == "__main__":
    serve_command()
