PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := $(VENV)/lowest
CORE_TESTS := tests/retail/test_demo.py tests/retail/exchange/test_import_files.py tests/storage tests/net \
	tests/changes/test_confirmation.py tests/language tests/knowledge/test_readers.py tests/web/test_api.py

.PHONY: demo test lint lowest

demo: $(VENV)/.core
	$(BIN)/storeops demo

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

lint: $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The oldest release of each dependency that pyproject.toml allows. The tests' own tools stay new.
lowest: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml \
		--extra postgres --extra mysql --extra documents --extra web --output-file $(LOWEST)/pins.txt >/dev/null
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints $(LOWEST)/pins.txt --editable ".[postgres,mysql,documents,web]" \
		aiosmtpd hypothesis playwright pytest trustme xlwt
	$(LOWEST)/bin/pytest $(CORE_TESTS)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.test: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[test]"
	@touch $@

# mypy needs the extras' types. Dependency groups came with pip 25.1.
$(VENV)/.lint: $(VENV)/.test
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --group lint
	@touch $@
