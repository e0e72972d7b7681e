"""Running a few lines of MIR or assembly in a test."""

import textwrap

import numpy as np

import amdgpu_lab as lab

LANES = np.arange(64, dtype=np.uint32)
# The fields for a `declared_kernel` whose one argument is a pointer, found through s[0:1].
ONE_POINTER = {"user_sgpr_kernarg_segment_ptr": 1, "kernarg_size": 8}


def run(code, inputs=None, mcpu="gfx900", mattr=None, **options):
    function = lab.parse(textwrap.dedent(code), mcpu=mcpu, mattr=mattr)[0]
    return lab.simulate(function, inputs, **options)


def mask(flags):
    return sum(1 << int(lane) for lane in np.flatnonzero(flags))


def declared_kernel(code, mcpu="gfx900", **fields):
    """Assembly with a descriptor. These fields are added to it."""
    fields = {"next_free_vgpr": 8, "next_free_sgpr": 16, **fields}
    directives = "".join(f".amdhsa_{name} {value}\n" for name, value in fields.items())
    return lab.parse(
        f'.amdgcn_target "amdgcn-amd-amdhsa--{mcpu}"\n.text\n.type k,@function\nk:\n{code}\n'
        f"s_endpgm\n.rodata\n.amdhsa_kernel k\n{directives}.end_amdhsa_kernel\n"
    )["k"]
