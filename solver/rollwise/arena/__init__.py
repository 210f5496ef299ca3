"""Private. Players, simulations and self-play training."""
