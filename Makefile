PYTHON ?= python3
PY := .venv/bin/python
PIP := $(PY) -m pip install --disable-pip-version-check --quiet

.PHONY: match test lint setup detector exam policies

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
	$(PIP) filelock numpy platformdirs pybind11==2.13.6 "setuptools>=70.1"
	@echo "python: installing torch and the other packages, alongside the engine"
	@$(PIP) --config-settings editable_mode=compat -e ".[selfplay,ray,test]" & packages=$$!; \
	  $(PY) -m tournament.setup || { kill $$packages; exit 1; }; \
	  wait $$packages
	@touch $@

COLLECT := $(PY) -m tournament.collect

# About 80 minutes of one core. Every step resumes.
detector: setup
	$(COLLECT) zamboni -n 14000 -o runs/frames/lit --graphics lit
	$(COLLECT) spotter_trainer -n 10000 -o runs/frames/lit --graphics lit
	$(COLLECT) spotter_gather -n 4000 -o runs/frames/lit --graphics lit
	for kind in zamboni spotter_trainer; do \
	  $(COLLECT) $$kind -n 4000 -o runs/frames/fast --graphics fast && \
	  $(COLLECT) $$kind -n 2400 -o runs/frames/hd --graphics hd || exit 1; done
	$(PY) -m vision.train runs/frames -o runs/detector --epochs 20

# Frames that no training sees, and the shipped detector's figures on them.
exam: setup
	for graphics in fast lit hd; do \
	  for kind in zamboni spotter_trainer spotter_gather; do \
	    $(COLLECT) $$kind -n 600 -o runs/exam/$$graphics --graphics $$graphics --seed 1000 || exit 1; done; \
	  $(PY) -m vision.evaluate runs/exam/$$graphics || exit 1; done

SELFPLAY := $(PY) -m tournament.selfplay
FINE_TUNE := --matches 2048 --batch 8192 --rate 1e-3 --entropy 0.006 --difficulty 1 --checkpoint_reward 0 --swap_episodes 400

# About 50 minutes of one core. Every step resumes.
policies: setup
	$(SELFPLAY) -o runs/basics --samples 30
	$(SELFPLAY) -o runs/state_agent --start_from runs/basics --samples 216 $(FINE_TUNE) --conceding 3 --scripted_share 0.6
	$(SELFPLAY) -o runs/our_agent --start_from runs/state_agent --samples 137 $(FINE_TUNE) --conceding 4 \
	  --scripted_share 0.75 --discount 0.995 --sight camera
