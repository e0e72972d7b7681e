"""Running a few lines of MIR or assembly in a test."""

import textwrap

import numpy as np

import amdgpu_lab as lab

LANES = np.arange(64, dtype=np.uint32)


def run(code, inputs=None, mcpu="gfx900", mattr=None, **options):
    function = lab.parse(textwrap.dedent(code), mcpu=mcpu, mattr=mattr)[0]
    return lab.simulate(function, inputs, **options)


def mask(flags):
    return sum(1 << int(lane) for lane in np.flatnonzero(flags))
