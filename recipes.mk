# How the shipped weights are made. Every step resumes.

.PHONY: detector heads exam policies

COLLECT := $(PY) -m tournament.collect

# $(call frames,FOLDER,GRAPHICS,SEED,KIND:COUNT ...)
frames = for job in $(4); do \
  $(COLLECT) $${job%:*} -n $${job\#*:} -o runs/$(1)/$(2) --graphics $(2) --seed $(3) || exit 1; done

# About five hours of one core. Every step resumes.
detector: setup
	$(call frames,frames,lit,0,zamboni:14000 spotter_trainer:10000 spotter_gather:4000)
	$(call frames,frames,fast,0,zamboni:4000 spotter_trainer:4000)
	$(call frames,frames,hd,0,zamboni:2400 spotter_trainer:2400)
	$(PY) -m vision.train runs/frames -o runs/detector_basics --epochs 20
	$(call frames,more,lit,1,zamboni:14000 spotter_trainer:10000 spotter_gather:4000 match:4000 awkward:14000)
	$(call frames,more,fast,1,zamboni:4000 spotter_trainer:3000 awkward:3000)
	$(call frames,more,hd,1,zamboni:2800 spotter_trainer:2000 spotter_gather:1000 match:1000 awkward:2000)
	$(PY) -m vision.train runs/more -o runs/detector_more --start_from runs/detector_basics --epochs 16 --rate 3e-3
	$(call frames,last,lit,2,awkward:20000 zamboni:13000 spotter_trainer:9000)
	$(call frames,last,fast,2,awkward:6000 zamboni:4000 spotter_trainer:3000)
	$(call frames,last,hd,2,awkward:1200 zamboni:1200 spotter_trainer:1200)
	$(PY) -m vision.train runs/more runs/last -o runs/detector --start_from runs/detector_more \
	  --epochs 11 --rate 2e-3 --crop_share 0

heads: setup
	$(call frames,head_frames,lit,1,zamboni:6000 spotter_trainer:6000 match:4000)
	$(call frames,head_frames,fast,1,zamboni:2000 spotter_trainer:3000)
	$(PY) -m vision.train runs/head_frames -o runs/pointer --head pointer --start_from shipped --epochs 3 --rate 2e-3
	$(PY) -m vision.train runs/head_frames -o runs/heatmap --head heatmap --start_from shipped --epochs 3

# Frames that no training sees, and the shipped detector's figures on them.
exam: setup
	for graphics in fast lit hd; do \
	  $(call frames,exam,$$graphics,1000,zamboni:1000 spotter_trainer:1000 spotter_gather:1000); \
	  $(PY) -m vision.evaluate runs/exam/$$graphics || exit 1; done

SELFPLAY := $(PY) -m tournament.selfplay
FINE_TUNE := --matches 2048 --batch 8192 --rate 1e-3 --entropy 0.006 --difficulty 1 --checkpoint_reward 0 --swap_episodes 400

# About 50 minutes of one core. Every step resumes.
policies: setup
	$(SELFPLAY) -o runs/basics --samples 30
	$(SELFPLAY) -o runs/state_agent --start_from runs/basics --samples 216 $(FINE_TUNE) --conceding 3 --scripted_share 0.6
	$(SELFPLAY) -o runs/our_agent --start_from runs/state_agent --samples 137 $(FINE_TUNE) --conceding 4 \
	  --scripted_share 0.75 --discount 0.995 --sight camera
