"""Environments for your own learner: `hockey.HockeyEnv`, `gym.HockeyGymEnv` and `vector.SurrogateVectorEnv`."""
