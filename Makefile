PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint setup package system-libraries

run: setup
	$(BIN)/gapwatch

test: lint
	$(BIN)/python -m compileall -q engine console  # many tests start the program anew
	$(BIN)/pytest --numprocesses=2 --dist=loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: system-libraries .venv/installed

package: setup
	$(BIN)/pip install --quiet --editable '.[package]'
	$(BIN)/python packaging/build.py

system-libraries:
	@sh packaging/system-libraries.sh $(PYTHON)

.venv/installed: pyproject.toml | system-libraries
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
