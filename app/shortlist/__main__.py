"""`python -m shortlist`, the same as the `shortlist` command."""

from shortlist.server.commands import main

main(prog_name="shortlist")
