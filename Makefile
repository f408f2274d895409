PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: run example setup dev test test-slow simulate test-browsers test-postgres test-cluster test-install test-lowest bench dist chromium bytecode

run: setup
	$(BIN)/python serve.py --open

setup: .venv/.installed node_modules/.package-lock.json .venv/.model
	@$(BIN)/python -m shortlist.bundler
	@$(BIN)/python -m shortlist.server.places.gazetteer >/dev/null

# `setup` installs only what running needs. This adds the tools for tests and benchmarks.
dev: .venv/.dev setup

test: dev chromium bytecode
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses=3 --dist=worksteal -m 'not slow'

test-slow: dev chromium bytecode
	$(BIN)/pytest --numprocesses=3 --dist=worksteal -m slow

simulate: .venv/.dev
	SHORTLIST_SCHEDULES=10000 $(BIN)/pytest tests/fewer/simulation tests/rules/test_two_devices.py -k schedule

test-browsers: dev .venv/.browsers
	$(BIN)/python -m tests.e2e.engines.drivers
	$(BIN)/pytest tests/e2e/engines/journey.py

test-postgres: dev
	$(BIN)/python -m tests.postgres $(BIN)/pytest --numprocesses=2 tests/server tests/devserver tests/simulation

test-cluster: dev
	$(BIN)/pytest --capture=no tests/deployment/cluster.py

test-install: dev chromium
	$(BIN)/pytest tests/deployment/install.py

# The oldest version of each dependency that pyproject.toml allows, in an environment of its own.
test-lowest: dev
	$(BIN)/uv venv --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip compile --quiet --python .venv/lowest --resolution lowest-direct --no-deps pyproject.toml -o .venv/lowest/pins.txt
	$(BIN)/uv pip install --python .venv/lowest --constraints .venv/lowest/pins.txt --editable '.[dev]'
	.venv/lowest/bin/pytest --numprocesses=2 -W ignore::DeprecationWarning tests/server tests/fewer

bench: dev chromium bench/node_modules/.package-lock.json
	$(BIN)/python -m bench

dist: node_modules/.package-lock.json | $(BIN)/pip
	$(PIP) build
	$(BIN)/python -m build --wheel --outdir dist .
	$(BIN)/python -m build --wheel --outdir dist wheels/fewer

example: .venv/.installed node_modules/.package-lock.json
	$(BIN)/python examples/windowsill/run.py

chromium: .venv/.dev
	@$(BIN)/python -m tests.chromium

# Tests start many servers, and each would compile the source if PYTHONDONTWRITEBYTECODE is set.
bytecode: .venv/.installed
	@$(BIN)/python -m compileall -q app

# Each step below leaves a file that says it is done, so only the first run needs the internet.

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Shortlist needs Python 3.11 or newer. Install it, or name it: make PYTHON=python3.12"; exit 1; }
	@$(PYTHON) -c 'import platform as p, sys; sys.exit((sys.platform, p.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 14))' || \
		{ echo "On an Intel Mac, ONNX Runtime needs Python 3.13 or older. Name one: make PYTHON=python3.13"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | node_modules/.package-lock.json $(BIN)/pip
	@echo "Installing Shortlist. This takes about a minute, once."
	@$(PIP) --quiet --editable '.[console]'
	@touch $@

.venv/.dev: pyproject.toml | node_modules/.package-lock.json $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@touch $@ .venv/.installed

.venv/.browsers: .venv/.dev
	$(PIP) --editable '.[browsers]'
	@touch $@

node_modules/.package-lock.json: package-lock.json
	@node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && command -v npm >/dev/null || \
		{ echo "Shortlist needs Node.js 20 or newer, with npm, to build its pages. Install it and try again."; exit 1; }
	npm ci --progress

bench/node_modules/.package-lock.json: bench/package-lock.json
	cd bench && npm ci --progress

# Search works without the model, so a failed download stops nothing and is tried again next time.
.venv/.model: | .venv/.installed
	-$(BIN)/python -m shortlist.server.matching.model && touch $@
