"""Views of register allocation.

live_ranges.py   where each value is live, beside the code
stepper.py       the allocator's steps; rounds.py prepares them
bars.py          the geometry that those two charts share
ceilings.py      one file's pressure against the budget and the occupancy steps
occupancy.py     the waves that fit, as a card
budgets.py       the slider that trades spills for waves
spill_causes.py  why a value was spilled, and how often its spill code ran
"""
