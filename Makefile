# cnscape runs on Python 3.14 and 3.15. Galaxy's own pins do not build on 3.15.
GALAXY_PYTHON_VERSION := 3.14
PYTHON ?= $$(scripts/find_python.sh 3.14 3.15)
BIN := .venv/bin
GALAXY := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/cnscape/galaxy
GALAXY_PINS := scripts/local_galaxy/requirements.txt scripts/local_galaxy/overrides.txt
LOCAL_GALAXY := $(BIN)/python -m scripts.local_galaxy
PYTEST_OPTIONS := -q -rs --numprocesses auto --maxprocesses 8

# uv installs no byte code, and without it every process would compile pandas again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo check check-other-python test test-galaxy lint-galaxy test-shed test-slurm \
	galaxy workflows tutorial benchmarks system galaxy-env

install: .venv/.installed

demo: install
	$(BIN)/cnscape simulate -o demo/simulated
	$(BIN)/cnscape run demo/simulated/cohort.seg --build hg19 -o demo/results
	@echo "This cohort is simulated. Open demo/results/report.html; what was planted is in demo/simulated/truth.tsv."

# Everything that needs no Galaxy.
check: .venv/.installed-for-tests
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes oxlint@1.101.0 --deny-warnings lib/cnscape/plots/assets/browser
	$(BIN)/pytest $(PYTEST_OPTIONS)

# The library and every command, on whichever of Python 3.14 and 3.15 .venv does not have.
check-other-python: .venv-other/.installed
	CNSCAPE_DATA= .venv-other/bin/pytest $(PYTEST_OPTIONS) tests/api

# Galaxy's tests wait on its queues, so the other stages run beside them.
test:
	$(MAKE) --jobs system galaxy-env .venv-other/.installed
	$(MAKE) --jobs 2 --output-sync=line test-galaxy check check-other-python lint-galaxy

test-galaxy: galaxy-env
	$(LOCAL_GALAXY) test

lint-galaxy: galaxy-env
	$(LOCAL_GALAXY) lint

test-shed: galaxy-env
	$(LOCAL_GALAXY) shed

test-slurm: galaxy-env
	scripts/install_debian_packages.sh slurm-wlm munge
	$(LOCAL_GALAXY) slurm

galaxy: galaxy-env
	$(LOCAL_GALAXY) serve

# Run after a change to a wrapper's parameters, labels or outputs, or to a .gxwf.yml file.
workflows: galaxy-env
	$(LOCAL_GALAXY).forms
	$(LOCAL_GALAXY) export

tutorial: system galaxy-env
	$(BIN)/python -m scripts.tutorial_screenshots

benchmarks: system galaxy-env
	$(BIN)/python -m benchmarks

# The browsers, and the programs that tests and benchmarks compare with.
system:
	scripts/install_debian_packages.sh chromium firefox-esr bedtools poppler-utils time $(if $(shell command -v npx),,npm) \
		r-bioc-dnacopy r-bioc-consensusclusterplus r-cran-data.table r-cran-survival

$(BIN)/python:
	@python=$(PYTHON) && "$$python" -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m ensurepip > /dev/null
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m ensurepip > /dev/null
	$(BIN)/python -m pip install --quiet uv

.venv/.installed-for-tests: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable '.[test]'
	touch .venv/.installed $@

.venv-other/.installed: pyproject.toml | $(BIN)/uv
	@version=$$($(BIN)/python -c 'import sys; print("3.15" if sys.version_info < (3, 15) else "3.14")') && \
		python=$$(scripts/find_python.sh $$version) && $(BIN)/uv venv --quiet --clear --python "$$python" .venv-other
	$(BIN)/uv pip install --quiet --python .venv-other/bin/python --editable '.[test]'
	touch $@

# Galaxy takes 1.5 GB, so all checkouts share one copy. uv installs it because pip cannot override a pin.
galaxy-env: .venv/.installed-for-tests
	@cat $(GALAXY_PINS) | cmp -s - '$(GALAXY)/pins' || { \
		python=$$(scripts/find_python.sh $(GALAXY_PYTHON_VERSION)) && \
		echo "Installing Galaxy in $(GALAXY)" && \
		$(BIN)/uv venv --quiet --clear --python "$$python" '$(GALAXY)' && \
		$(BIN)/uv pip install --quiet --python '$(GALAXY)/bin/python' \
			--requirements $(word 1,$(GALAXY_PINS)) --overrides $(word 2,$(GALAXY_PINS)) && \
		cat $(GALAXY_PINS) > '$(GALAXY)/pins'; }
