who_called_for_it = [("postrapseudos", "only rewrote"), ("si-insert-waitcnts", "no hand")]
accesses_per_iteration = [(5, "too few"), (20, "too many")]
