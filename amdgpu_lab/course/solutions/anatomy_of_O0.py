"""Solutions for the lesson on -O0 code."""

who_called_for_it = "regallocfast"

accesses_per_iteration = 9
