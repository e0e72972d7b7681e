"""Facts worked out from a function: loops, liveness, pressure, spill slots."""
