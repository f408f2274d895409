"""The `shortlist` command: the server's own commands, and one that plays its visitors."""

from shortlist.server.commands import main
from shortlist.simulation.command import simulate_command

main.add_command(simulate_command)

if __name__ == "__main__":
    main(prog_name="shortlist")
