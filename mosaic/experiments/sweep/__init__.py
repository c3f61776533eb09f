"""Training and scoring over a grid of settings."""
