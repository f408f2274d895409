"""`python -m shortlist.bundler` builds whatever is stale."""

import logging

from shortlist.bundler.release import CHECKOUT, build

logging.basicConfig(level=logging.INFO, format="%(message)s")
build(CHECKOUT)
