"""llc's pipelines: which passes run in what order, and running them."""

from .order import Step, choose_steps
from .run import callees_first, check_available, run_steps

__all__ = ["Step", "callees_first", "check_available", "choose_steps", "run_steps"]
