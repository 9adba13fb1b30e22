PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run ui install test test-slow lint check-package bench-scoring bench-build bench-stats bench-verdict \
	atlas bench-atlas bench-scale bench-steering bench-wait bench-writing constraints

# Options go in ARGS: make run ARGS="--model smollm2-1.7b"
# Without them, a new workspace also gets SmolLM3-3B's recorded replies.
FIRST_RUN = $(if $(wildcard $(or $(PLACEBIAS_WORKSPACE),workspace)/study.yaml),,--study first-run)
run: install
	$(BIN)/placebias run $(or $(ARGS),$(FIRST_RUN))

ui: install
	$(BIN)/placebias ui $(ARGS)

install: .venv/installed

# One thread each, as two workers share the cores.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder

test: .venv/installed-dev
	$(PYTEST) -m 'not slow' $(ARGS)

test-slow: .venv/installed-dev
	$(PYTEST) -m slow $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/sqlfluff lint dbt
	$(BIN)/sqlfluff lint atlas

check-package: .venv/installed-dev
	PYTHON=$(PYTHON) bash .ci/check-package

# The harness prints its tables through an older chardet than ours. The race needs nothing that we lack.
bench-scoring: .venv/installed-bench
	$(INSTALL) --no-deps lm-eval
	$(BIN)/python -m benchmarks.scoring $(ARGS)

bench-writing: .venv/installed-bench
	$(BIN)/python -m benchmarks.writing $(ARGS)

bench-build: install
	$(BIN)/python -m benchmarks.build_speed $(ARGS)

bench-stats: .venv/installed-dev
	$(BIN)/python -m benchmarks.stats_speed $(ARGS)

bench-verdict: install
	$(BIN)/python -m benchmarks.verdict $(ARGS)

bench-scale: install
	$(BIN)/python -m benchmarks.stats_scale $(ARGS)

bench-steering: install
	$(BIN)/python -m benchmarks.steering $(ARGS)

bench-wait: .venv/installed-dev
	$(BIN)/python -m benchmarks.wait $(ARGS)

bench-atlas: install
	$(BIN)/python -m benchmarks.atlas $(ARGS)

# Makes data/atlas from the public files that atlas/README.md lists.
SOURCES ?= ../shared
atlas: .venv/installed-atlas
	$(BIN)/python -m atlas $(SOURCES) $(ARGS)

# Pins what is installed. Run it once the tests pass on new versions.
constraints:
	{ echo '# The versions that the tests ran on. `make constraints` rewrites this file.'; \
	  $(BIN)/pip list --format freeze --exclude-editable --exclude pip | sed 's/+.*//'; } > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 14) or sys.exit("placebias needs Python 3.11, 3.12 or 3.13. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv. The first time takes a few minutes."
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, with the $* tools. The first time takes a few minutes."
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/installed
