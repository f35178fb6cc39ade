# How the weights are made. Every step resumes, and writes under runs/.

.PHONY: detector heads exam policies

COLLECT := $(PY) -m tournament.collect

# $(call frames,FOLDER,GRAPHICS,SEED,KIND:COUNT ...)
frames = for job in $(4); do \
  $(COLLECT) $${job%:*} -n $${job\#*:} -o runs/$(1)/$(2) --graphics $(2) --seed $(3) || exit 1; done

# About five hours of one core. It gives a detector like the shipped one, which an earlier release trained.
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
	$(PY) -m vision.train runs/head_frames -o runs/pointer --head pointer --start_from shipped --epochs 4 --rate 3e-3
	$(PY) -m vision.train runs/head_frames -o runs/heatmap --head heatmap --start_from shipped --epochs 3

# Frames that no training sees, and the shipped detector's figures on them.
exam: setup
	for graphics in fast lit hd; do \
	  $(call frames,exam,$$graphics,1000,zamboni:1000 spotter_trainer:1000 spotter_gather:1000); \
	  $(PY) -m vision.evaluate runs/exam/$$graphics || exit 1; done

RELEASED := agents/teams/release_0_1
SELFPLAY := $(PY) -m tournament.selfplay --driver full --width 256 --matches 4096 --batch 16384 --rate 1e-3 \
  --entropy 0.005 --difficulty 1 --checkpoint_reward 0 --conceding 1.5 --scripted_share 0.4 \
  --swapper prioritised --swap_episodes 600 --rivals $(RELEASED).camera.npz $(RELEASED).state.npz

# About 40 minutes of one core. agents/teams/our_agent.npz is runs/our_agent/policy.npz.
policies: setup
	$(SELFPLAY) -o runs/our_agent --start_from $(RELEASED).camera.npz --samples 140 --warm_up 0.01 --sight camera
	$(SELFPLAY) -o runs/state_agent --start_from runs/our_agent --samples 50
	$(PY) -m tournament.selfplay.export runs/state_agent -o runs/one_network.pt
