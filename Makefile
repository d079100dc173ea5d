PYTHON ?= python3
BIN := .venv/bin

.PHONY: check test bench setup

check: setup
	$(BIN)/tokenwindow check

test: setup $(BIN)/tox
	$(BIN)/tox

bench: setup $(BIN)/tox
	$(BIN)/tokenwindow fetch --benchmark
	$(BIN)/tox -e bench

setup: .venv/installed
	$(BIN)/tokenwindow install-php --if-missing
	@$(BIN)/tokenwindow fetch || echo "Carrying on without them."

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[php]'
	touch $@

$(BIN)/tox: | .venv/installed
	$(BIN)/python -m pip install --quiet 'tox>=4.21'
