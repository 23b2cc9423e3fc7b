PYTHON ?= python3
BIN := .venv/bin

# Without bytecode, every process that a test starts would compile all the sources again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-bounds test-lowest check bench

run: .venv/installed
	$(BIN)/animat watch

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

# Compiled code checks no index unless it is asked to.
test-bounds: .venv/installed-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -m bounds -n auto --dist worksteal

# The lowest release of each dependency that pyproject.toml allows, in an environment of its own.
test-lowest: $(BIN)/python
	$(PYTHON) -m venv --clear build/lowest
	$(BIN)/python .ci/lowest.py > build/lowest/pins.txt
	build/lowest/bin/python -m pip install --quiet --editable '.[test]' --requirement build/lowest/pins.txt
	build/lowest/bin/pytest -n auto

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-peers
	$(BIN)/python benchmarks/run.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Animat needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/installed
