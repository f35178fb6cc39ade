PYTHON ?= python3
PY := .venv/bin/python
PIP := $(PY) -m pip install --disable-pip-version-check --quiet

.PHONY: match test lint setup

match: setup
	$(PY) -m tournament.runner our_agent AI

test: setup
	$(PY) -m pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

setup: .venv/ready
	@$(PY) -c "import pystk, pystk_data" 2>/dev/null || $(PY) -m tournament.setup

# The engine needs only a few small packages, so it compiles while pip fetches torch.
.venv/ready: setup.cfg
	@$(PYTHON) -c "import ensurepip" 2>/dev/null \
	  || { [ $$(id -u) = 0 ] && apt-get update && apt-get install -y python3-venv; } \
	  || { echo "Run this, then try again: sudo apt-get install -y python3-venv"; exit 1; }
	@test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	$(PIP) filelock numpy pillow platformdirs pybind11==2.13.6 "setuptools>=70.1"
	@echo "python: installing torch and the other packages, alongside the engine"
	@$(PIP) --config-settings editable_mode=compat -e ".[selfplay,tune,play,gestures,ray,test]" & packages=$$!; \
	  $(PY) -m tournament.setup || { kill $$packages; exit 1; }; \
	  wait $$packages
	@touch $@

include recipes.mk
