# How the weights are made. Every step resumes, and writes under runs/.

.PHONY: detector heads exam policies

COLLECT := $(PY) -m tournament.collect
SCENES := zamboni spotter_trainer awkward goalmouth rescue
RELEASE := c63b097

# About 25 minutes of one core. It fine-tunes the detector of release 0.1.0, and vision/detector.npz is its result.
detector: setup
	$(COLLECT) $(SCENES) -n 400 --graphics hd --seed 3 -o runs/frames/hd
	$(COLLECT) $(SCENES) -n 2000 --graphics lit --seed 3 -o runs/frames/lit
	$(COLLECT) zamboni spotter_trainer awkward -n 400 --graphics fast --seed 3 -o runs/frames/fast
	git show $(RELEASE):vision/detector.npz > runs/released_detector.npz
	$(PY) -m vision.train runs/frames -o runs/detector --start_from runs/released_detector.npz \
	  --crop_share 0 --epochs 4 --rate 5e-4 --validate_every 2

# About 20 minutes of one core. agents/teams/pointer_agent.npz is the first result. The heatmap's weights are 0.1.0's.
heads: setup
	$(COLLECT) zamboni spotter_trainer -n 6000 --graphics lit -o runs/head_frames
	$(PY) -m vision.train runs/head_frames -o runs/pointer --head pointer --start_from shipped --epochs 3 --rate 3e-3
	$(PY) -m vision.train runs/head_frames -o runs/heatmap --head heatmap --start_from shipped --epochs 2

# Frames that no training sees, and the shipped detector's figures on them.
exam: setup
	for graphics in lit hd; do \
	  $(COLLECT) zamboni spotter_trainer spotter_gather -n 600 --graphics $$graphics --seed 3000 -o runs/exam/$$graphics \
	  && $(PY) -m vision.evaluate runs/exam/$$graphics || exit 1; done
	$(COLLECT) goalmouth rescue -n 600 --graphics lit --seed 3000 -o runs/exam/nets
	$(PY) -m vision.evaluate runs/exam/nets --degrade small

RIVALS := agents/teams/release_0_1.camera.npz agents/teams/release_0_1.state.npz
SELFPLAY := $(PY) -m tournament.selfplay --driver full --width 256 --matches 4096 --batch 16384 --rate 1e-3 \
  --entropy 0.004 --difficulty 1 --checkpoint_reward 0 --conceding 1.5 --scripted_share 0.3 --advantages levelled \
  --swapper prioritised --swap_episodes 600 --rivals $(RIVALS) --rival_share 0.5 --cover_steps 30

# About an hour of one core. agents/teams/our_agent.npz is runs/our_agent/policy.npz.
policies: setup
	$(SELFPLAY) -o runs/our_agent --start_from agents/teams/forerunner.npz --sight camera --samples 35 --warm_up 0.035
	$(SELFPLAY) -o runs/state_agent --start_from runs/our_agent/policy.npz --samples 50 --warm_up 0.025
	$(PY) -m tournament.selfplay.export runs/state_agent -o runs/one_network.pt
