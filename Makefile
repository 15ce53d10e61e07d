# Every target sets up .venv first, so Python 3.11 or later is all that you need.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Only Linux can confine student code. The demo's notebooks are our own, so elsewhere it does without.
SANDBOX := $(if $(filter Linux,$(shell uname -s)),,--no-sandbox)

.PHONY: demo learn test lint

demo: .venv/has-core
	$(BIN)/python -m examples.invented_class demo/submissions
	$(BIN)/gdakit grade gda demo/submissions --out demo/graded $(SANDBOX)
	@echo "To mark the written answers: $(BIN)/gdakit mark demo/graded"

learn: .venv/has-core
	$(BIN)/gdakit learn

test: .venv/has-dev
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/gdakit build --check

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "gdakit needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(BIN)/uv: | $(BIN)/python
	$(INSTALL) uv

.venv/has-core: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/has-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@
