"""Speed, as ratios to peers and baselines that are timed in the same run."""
