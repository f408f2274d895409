"""The dev server. See docs/developing.md, or `python serve.py --help`."""

import os
import sys
from importlib.metadata import distributions
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
VENV = CHECKOUT / ".venv"

if __name__ == "__main__":
    if not any(distributions(name="shortlist")):
        python = VENV / "bin/python"
        if not python.exists() or Path(sys.prefix).resolve() == VENV.resolve():
            sys.exit(f"Shortlist is not set up yet. Run `make setup` in {CHECKOUT}.")
        os.execv(python, [str(python), *sys.argv])
    sys.path.insert(0, str(CHECKOUT / "app"))  # This checkout, whichever is installed.

    from devserver.command import main

    main()
