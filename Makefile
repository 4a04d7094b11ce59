# Needs only Python 3.11+ and make. Each target installs what it uses into .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
PYTEST := $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
EXAMPLES := src/tieout/examples

.PHONY: demo test test-compiled lint install bench accuracy test-live constraints clean

demo: .venv/.product
	@$(BIN)/tieout check $(EXAMPLES)/grain $(EXAMPLES)/aid
	@$(BIN)/tieout study run $(EXAMPLES)/study

test: lint
	TIEOUT_COMPILE=0 $(PYTEST)

# The same tests on the compiled engine, under an allocator that stops at a memory fault.
test-compiled: install
	$(BIN)/tieout --compiled
	PYTHONMALLOC=debug $(PYTEST) --ignore tests/browser

lint: .venv/.everything
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/.compiled

# Rewrites the run records in evals/ and the table in docs/accuracy.md. TEMPLATES is a folder of held-out notes.
TEMPLATES ?= $(wildcard ../shared/notes)
accuracy: .venv/.everything
	$(BIN)/python evals/accuracy.py $(TEMPLATES)

bench: install
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/board.py

# Starts a small real model on loopback; see docs/development.md.
test-live: .venv/.everything
	$(BIN)/python tests/live/serve.py

constraints:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

clean:
	rm -rf .venv build dist .*_cache

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "tieout needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	TIEOUT_COMPILE=0 $(INSTALL) --editable .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/.everything: pyproject.toml constraints.txt | $(BIN)/python
	TIEOUT_COMPILE=0 $(INSTALL) --editable '.[dev,ocr,dask,postgres,bench]'
	@$(BIN)/python -m compileall -q src
	@touch $@ .venv/.product

.venv/.compiled: .venv/.everything $(wildcard native/*.*) $(shell find src -name '*.py')
	@echo "Compiling the engine, which takes about a minute."
	$(INSTALL) --no-deps --editable .
	@if $(BIN)/tieout --compiled; then touch $@; fi
