PYTHON ?= python3
BIN := .venv/bin
NPM := cd studio/page && PATH="$(CURDIR)/$(BIN):$$PATH" npm --silent

.PHONY: run page test lint types test-slow test-browser test-lowest bench docs catalogues untranslated tables editors clean

run: .venv/installed
	$(BIN)/ruleplay run safiras

test: .venv/installed-dev
	$(MAKE) -j2 lint types
	$(MAKE) page
	$(BIN)/pytest -n auto

lint: .venv/installed-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/ruleplay fmt --check rulesets
	$(NPM) run lint

# Installing builds the studio's page. This builds it again after a change.
page: .venv/installed-page
	$(NPM) run build

# mypy and import-linter do not follow setuptools' package-dir mapping, so they check a copy.
types: .venv/installed-dev
	rm -rf build && mkdir -p build/typed
	cp -Rp interpreter build/typed/ruleplay
	cp -Rp cli grammar rulesets build/typed/ruleplay/
	cp -Rp studio/server build/typed/ruleplay/studio
	MYPYPATH=build/typed $(BIN)/mypy --strict -p ruleplay
	PYTHONPATH=build/typed $(BIN)/lint-imports --no-cache

test-slow: page
	$(BIN)/pytest -n auto -m 'slow and not browser'

# With SLOW=1 it runs the long ones instead, such as every game played by touch.
test-browser: page
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[browser]'
	CHROMIUM="$$(sh tests/browser/find_chromium.sh)" && export CHROMIUM && \
		$(BIN)/pytest -m 'browser and $(if $(SLOW),,not) slow' tests/browser

# Needs the oldest Python that ruleplay allows, since old releases have no wheels for later ones.
test-lowest: .venv/installed-dev
	$(BIN)/pytest -m lowest tests/test_lowest_versions.py

bench: .venv/installed-dev
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[bench]'
	$(BIN)/python -m benchmarks $(TOPICS)

# Writes the pages of the manual that are generated.
docs: .venv/installed-dev
	$(BIN)/python -m tools.manual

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
	rm -rf .venv build *.egg-info studio/page/node_modules interpreter/render/built

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	$(BIN)/python -m compileall -q interpreter cli studio/server
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile -e '.[dev]'
	$(BIN)/python -m compileall -q interpreter cli studio/server
	touch $@ .venv/installed

.venv/installed-page: studio/page/package-lock.json .venv/installed-dev
	$(NPM) ci --no-audit --no-fund --ignore-scripts
	touch $@
