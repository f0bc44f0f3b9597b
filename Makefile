PYTHON ?= python3
BIN := .venv/bin
# One worker more than there are cores, since many tests wait for a server's pause.
PYTEST = $(BIN)/pytest --dist worksteal --numprocesses $$(($$(getconf _NPROCESSORS_ONLN) + 1))

.PHONY: demo test test-system test-windows test-lowest lint bench requirements

demo: .venv/.ready
	@$(BIN)/scrapy crawl site

test: .venv/.ready
	$(PYTEST)

test-system: .venv/.ready
	$(PYTEST) -m system

# As root. The first line installs Wine and Python for Windows. The tests then have no network but loopback.
test-windows: .venv/.ready
	tools/windows-python -c pass </dev/null 2>&1 | cat
	unshare -n sh -c 'ip link set lo up; $(BIN)/pytest -m windows --numprocesses 2'

test-lowest:
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet --disable-pip-version-check --no-compile -r requirements-lowest.txt
	.venv-lowest/bin/python -m pytest tests/test_demo.py tests/system

lint: .venv/.dev-ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows schulcrawler
	$(BIN)/lint-imports

bench: .venv/.dev-ready
	$(BIN)/python -m benchmarks $(ROWS)

# Run after a change to the dependencies in pyproject.toml.
requirements: .venv/.dev-ready
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --extra test \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --extra dev -c requirements.txt \
		--custom-compile-command "make requirements" pyproject.toml -o requirements-dev.txt
	$(BIN)/uv pip compile --quiet --python-version 3.11 --no-annotate --resolution lowest-direct --only-binary :all: \
		--no-binary compressed-rtf,antlr4-python3-runtime --extra test \
		--custom-compile-command "make requirements" pyproject.toml -o requirements-lowest.txt

.venv/.ready: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "schulcrawler needs Python 3.11 or later; try make PYTHON=python3.11")'
	@echo "Installing into .venv, which takes a minute the first time"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	@$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --no-build-isolation -e .
	@$(BIN)/python -m compileall -q schulcrawler
	@touch $@

.venv/.dev-ready: .venv/.ready requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	@touch $@
