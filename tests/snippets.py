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


def declared_kernel(code, mcpu="gfx900", before="", **fields):
    """Assembly with a descriptor. These fields are added to it, and `before` has its callees."""
    fields = {"next_free_vgpr": 8, "next_free_sgpr": 16, **fields}
    directives = "".join(f".amdhsa_{name} {value}\n" for name, value in fields.items())
    return lab.parse(
        f'.amdgcn_target "amdgcn-amd-amdhsa--{mcpu}"\n.text\n{before}.type '
        f"k,@function\nk:\n{code}\n"
        f"s_endpgm\n.rodata\n.amdhsa_kernel k\n{directives}.end_amdhsa_kernel\n"
    )["k"]


def in_waves(code, inputs, outputs, mcpu="gfx900", **fields):
    """Runs several waves as one work-group. `inputs` has a table of waves by lanes for some VGPRs.

    Returns the tables of the VGPRs in `outputs`, and the findings. v62 and v63 are taken.
    """
    waves, lanes = np.shape(next(iter(inputs.values())))
    numbers = [*inputs, *outputs]
    data = np.zeros((len(numbers), waves, lanes), np.uint32)
    data[: len(inputs)] = list(inputs.values())
    is_rdna = len(mcpu) == 7
    wait = "s_wait_idle" if mcpu.startswith("gfx12") else "s_waitcnt 0"

    def access(row):
        address = f"{'v_add_nc_u32' if is_rdna else 'v_add_u32'} v62, {data[0].nbytes * row}, v63"
        if row < len(inputs):
            return f"{address}\nglobal_load_dword v{numbers[row]}, v62, s[14:15]"
        return f"{address}\nglobal_store_dword v62, v{numbers[row]}, s[14:15]"

    accesses = list(map(access, range(len(numbers))))
    start = ["s_load_dwordx2 s[14:15], s[0:1], 0", "v_and_b32 v63, 1023, v0"]
    start += ["v_lshlrev_b32 v63, 2, v63", wait, *accesses[: len(inputs)], wait]
    lines = [*start, code, wait, *["s_nop 15"] * 3, *accesses[len(inputs) :]]
    fields |= {"wavefront_size32": int(lanes == 32)} if is_rdna else {}
    fields |= {"accum_offset": 64} if mcpu in ("gfx90a", "gfx942", "gfx950") else {}
    kernel = declared_kernel("\n".join(lines), mcpu, next_free_vgpr=64, **ONE_POINTER, **fields)
    size = (waves * lanes,)
    result = lab.launch(kernel, [data], global_size=size, local_size=size)
    return data[len(inputs) :], result.findings
