PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: check test bench setup

check: setup
	$(BIN)/tokenwindow check

# The default environments run side by side, and all use the tools in .venv. One of them may install
# another PHP, so the choice is made first.
test: .venv/tools setup
	TOKENWINDOW_PHP="$$($(BIN)/tokenwindow install-php --if-missing)" \
	PATH="$(CURDIR)/$(BIN):$$PATH" tox run-parallel --parallel-no-spinner --workdir .tox/shared \
		--skip-pkg-install --override 'testenv.allowlist_externals=*'

bench: .venv/tools setup
	$(BIN)/tokenwindow fetch --benchmark
	$(BIN)/tox -e bench

setup: .venv/installed
	$(BIN)/tokenwindow install-php --if-missing
	@$(BIN)/tokenwindow fetch || echo "Carrying on without them."

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[php]'
	touch $@

.venv/tools: .venv/installed
	$(BIN)/python -m pip install --quiet --no-compile --editable '.[lint,test]' 'tox>=4.21'
	touch $@
