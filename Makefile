PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DATA ?= ../shared/data
PARTS ?= report
BENCH_HOME ?= $(HOME)/.cache/glossbase-bench
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: install demo test lint encoder engine bench docs constraints

install: $(VENV)/installed

demo: install
	$(BIN)/glossbase demo

test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

encoder: $(VENV)/installed-encoder

engine: $(VENV)/installed-engine

# PARTS=all runs everything; see docs/benchmarks.md.
bench: $(VENV)/installed-dev
	env -u GLOSSBASE_DB GLOSSBASE_HOME="$(BENCH_HOME)" $(BIN)/python -m benchmarks "$(DATA)" $(PARTS)

docs: install
	$(BIN)/python -m tests.reference

# Pins whatever is installed now.
constraints:
	$(BIN)/pip freeze --exclude glossbase | sed 's/+cpu$$//' > constraints.txt

$(VENV)/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else \
		"Glossbase needs Python 3.11, 3.12 or 3.13, and this is %d.%d. Try: make PYTHON=python3.13 demo" % sys.version_info[:2])'
	$(PYTHON) -m venv $(VENV)
	$(PIP) --editable .
	touch $@

$(VENV)/installed-%: $(VENV)/installed
	$(PIP) --editable '.[$*]'
	touch $@
