"""OpenCL kernels to test the simulator and the passes on, with results from PoCL.

from tools.kernels import random_case, written_cases

case = random_case(7)
function = case.compile("gfx1100").module_at("pre-ra")[case.name]
assert not case.problems(function)
"""

from .case import Case
from .catalogue import written_cases
from .statements import random_case

__all__ = ["Case", "random_case", "written_cases"]
