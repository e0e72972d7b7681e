"""The wave simulator.

`isa` says what each instruction means, and `decode` wraps that in operands and encodings to make a
`Step`. `code` cuts a function into segments of steps, and `machine` runs waves through them.
`single` and `launching` set a run up; `recorder` and `trace` keep what one wave did.
"""

from .findings import Finding
from .inputs import Buffer, buffer, descriptors
from .launching import Launch, launch
from .limits import StepLimitError
from .single import simulate
from .trace import Trace

__all__ = [
    "Buffer",
    "Finding",
    "Launch",
    "StepLimitError",
    "Trace",
    "buffer",
    "descriptors",
    "launch",
    "simulate",
]
