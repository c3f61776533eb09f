"""What learns from child-directed speech: MOSAIC, its rivals and the baselines."""
