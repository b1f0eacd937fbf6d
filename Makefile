PYTHON ?= python3
BIN := .venv/bin
# pip compiles what it copies, and an editable install copies nothing.
COMPILE := $(BIN)/python -m compileall -q replay parsers themes

.PHONY: demo test lint bench screenshot

demo: .venv/ready
	$(BIN)/replay demo

test: .venv/ready-dev
	$(BIN)/pytest -q -n auto

lint: .venv/ready-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports

# LOGS="a.jsonl b.jsonl" grows the benchmark's log from your own instead of the samples.
# PEER="COMMAND" times another tool on those logs too.
bench: .venv/ready-dev
	$(BIN)/python -m benchmarks $(LOGS) $(if $(PEER),--peer "$(PEER)")

screenshot: .venv/ready-dev
	$(BIN)/python scripts/screenshot.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	$(COMPILE)
	touch $@

.venv/ready-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(COMPILE)
	touch $@ .venv/ready
