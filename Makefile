# Ray and LiteRT have no builds for Python 3.15 yet, so .python-version names the release before it.
PINNED := python$(shell cat .python-version)
PYTHON ?= $(shell $(PINNED) -c "import ensurepip" 2>/dev/null && echo $(PINNED) || echo python3)
# An index with a CPU build of torch, whose usual build carries 5 GB of CUDA. Empty means the usual build.
CPU_TORCH ?=

PY := .venv/bin/python
PIP := $(PY) -m pip install --disable-pip-version-check --quiet
INSTALL := $(PIP) --config-settings editable_mode=compat -e

.PHONY: match engine setup test lint wine

match: engine
	$(PY) -m tournament.runner our_agent AI

# Enough to play, check, grade, bundle and train a detector. Loading the engine also brings its data up to date.
engine: .venv/basics
	@$(PY) -c "from tournament.engine.installation import load_pystk; load_pystk()" 2>/dev/null \
	  || $(PY) -m tournament.setup

setup: engine .venv/features

# One thread for each worker, because torch's threads spin while they wait for a busy core.
test: setup .venv/tools
	OMP_NUM_THREADS=1 $(PY) -m pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: setup .venv/tools
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

wine: engine
	tests/wine.sh

$(PY):
	@$(PYTHON) -c "import ensurepip" 2>/dev/null \
	  || { [ $$(id -u) = 0 ] && apt-get update && apt-get install -y python3-venv; } \
	  || { echo "Run this, then try again: sudo apt-get install -y python3-venv"; exit 1; }
	$(PYTHON) -m venv .venv

# Set-up needs only a few small packages, so it runs while pip fetches the rest, and it stops if that fails.
.venv/basics: setup.cfg | $(PY)
	@$(PY) -m pip --version >/dev/null 2>&1 || $(PY) -m ensurepip >/dev/null
	$(PIP) filelock numpy "pillow>=10.4" platformdirs psutil "pybind11>=3.1" "setuptools>=70.1"
	@echo "python: installing torch and the other packages, alongside the engine"
	@$(PY) -m tournament.setup & engine=$$!; trap "kill $$engine 2>/dev/null" EXIT; trap "exit 130" INT TERM; \
	  $(if $(CPU_TORCH),$(PIP) --index-url "$(CPU_TORCH)" "torch<2.16" torchvision &&) $(INSTALL) . && wait $$engine
	@touch $@

.venv/features: .venv/basics
	$(INSTALL) ".[selfplay,tune,play,gestures,ray]"
	$(PY) -c "from vision.gestures.hands.models import fetch_models; fetch_models()"
	@touch $@

.venv/tools: .venv/features
	$(INSTALL) ".[test]"
	@touch $@

include recipes.mk
