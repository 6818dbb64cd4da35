PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint types test-slow test-browser test-lowest bench catalogues untranslated tables editors clean

run: .venv/installed
	$(BIN)/ruleplay run safiras

test: lint types
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/ruleplay fmt --check rulesets

# mypy and import-linter do not follow setuptools' package-dir mapping, so they check a copy.
types: .venv/installed-dev
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --target build/typed .
	MYPYPATH=build/typed $(BIN)/mypy --strict -p ruleplay
	PYTHONPATH=build/typed $(BIN)/lint-imports --no-cache

test-slow: .venv/installed-dev
	$(BIN)/pytest -n auto -m slow

test-browser: .venv/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[browser]'
	CHROMIUM="$$(sh tests/browser/find_chromium.sh)" && export CHROMIUM && \
		$(BIN)/pytest -m browser tests/browser

# Needs the oldest Python that ruleplay allows, since old releases have no wheels for later ones.
test-lowest: .venv/installed-dev
	$(BIN)/pytest -m lowest tests/test_lowest_versions.py

bench: .venv/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[bench]'
	$(BIN)/python -m benchmarks $(TOPICS)

# Babel compiles the wordings into the form that ruleplay reads.
catalogues: $(patsubst %.po,%.mo,$(wildcard interpreter/diagnostics/catalogues/*/*.po))

# Lists what the translations lack. With UPDATE=1 it also adds those entries, marked fuzzy.
untranslated: .venv/installed
	$(BIN)/python tools/catalogues.py $(if $(UPDATE),--update)

%.mo: %.po | .venv/installed
	$(BIN)/pybabel --quiet compile --input-file $< --output-file $@

# Lark works out the parser's tables from the grammar.
tables: .venv/installed-dev
	$(BIN)/python tools/parser_tables.py

# The TextMate grammar takes its keywords from the Lark grammar.
editors: .venv/installed
	$(BIN)/python editors/vscode/write_grammar.py

clean:
	rm -rf .venv build *.egg-info

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q interpreter cli
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	$(BIN)/python -m compileall -q interpreter cli
	touch $@ .venv/installed
