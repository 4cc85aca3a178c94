PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST := $(VENV)/lowest
TRYTON := $(VENV)/tryton
TRYTON_SHOP := docs/examples/tryton_shop
TRYTON_PORT ?= 8070
CORE_TESTS := tests/retail/test_demo.py tests/retail/exchange/test_import_files.py tests/storage tests/net \
	tests/changes/test_confirmation.py tests/language tests/knowledge/test_readers.py tests/web/test_api.py

.PHONY: demo test lint lowest tryton test-tryton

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

# A real Tryton server on a copy of an invented shop. docs/tryton.md says how to talk to it.
tryton: $(TRYTON)/served/shop.sqlite
	TRYTOND_DATABASE__URI=sqlite:// TRYTOND_DATABASE__PATH=$(abspath $(TRYTON))/served \
		TRYTOND_WEB__LISTEN=127.0.0.1:$(TRYTON_PORT) $(TRYTON)/bin/trytond --database shop

test-tryton: $(VENV)/.test $(TRYTON)/shop.sqlite
	TEST_TRYTON=$(TRYTON) $(BIN)/pytest tests/tryton

# It lies inside the other environment, and venv fails if two calls make one folder at once.
$(TRYTON)/shop.sqlite: $(TRYTON_SHOP)/requirements.txt $(TRYTON_SHOP)/create.py | $(BIN)/pip
	$(PYTHON) -m venv $(TRYTON)
	$(TRYTON)/bin/pip install --quiet --requirement $(TRYTON_SHOP)/requirements.txt
	$(TRYTON)/bin/python $(TRYTON_SHOP)/create.py $(TRYTON)

$(TRYTON)/served/shop.sqlite: | $(TRYTON)/shop.sqlite
	mkdir -p $(@D)
	cp $(TRYTON)/shop.sqlite $@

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
