"""IR in our interpreter against PoCL and lli, and again after our structurizer."""

import re
import subprocess

import numpy as np
import pytest
from oracle import llc, needs_llc, needs_pocl

import amdgpu_lab as lab
from tools.kernels import random_case, written_cases
from tools.random_ir import random_function


def structured(function):
    after = lab.run_pass(function, "structurizecfg").after
    return lab.run_pass(after, "si-annotate-control-flow").after


@needs_pocl
@pytest.mark.needs("clang-22")
@pytest.mark.parametrize(
    "name",
    ["blend", "half_scalars", "local_atomics", "nested_calls", "any_address_space", 0, 4, 13],
)
def test_a_kernel_gives_what_pocl_gives(name):
    case = written_cases()[name] if isinstance(name, str) else random_case(name)
    kernel = lab.parse(case.compile("gfx900").ir)[case.name]
    assert case.problems(kernel) == []
    assert case.problems(structured(kernel)) == []


def dwords_from_lli(text, number, result, arguments):
    """The host runs the function, and prints each element of the result 32 bits at a time."""
    lines, count = [f"%r = call {result} @f{number}({arguments})"], 0
    for part, type in enumerate(result.strip("{ }").split(", ")[:2]):
        length, width = re.fullmatch(r"<?(?:(\d) x )?i(\d+)>?", type).groups()
        lines.append(f"%p{part} = extractvalue {result} %r, {part}")
        for element in range(int(length or 1)):
            value, count = f"%p{part}", count + 1
            if length:
                lines.append(f"%e{count} = extractelement {type} {value}, i32 {element}")
                value = f"%e{count}"
            lines.append(f"%w{count} = zext i{width} {value} to i256")
            for at in range(0, int(width), 32):
                lines.append(f"%s{count}.{at} = lshr i256 %w{count}, {at}")
                lines.append(f"%d{count}.{at} = trunc i256 %s{count}.{at} to i32")
                lines.append(f"call i32 (ptr, ...) @printf(ptr @format, i32 %d{count}.{at})")
    program = f"""{text.replace(" inreg", "")}
        @format = constant [4 x i8] c"%u \\00"
        declare i32 @printf(ptr, ...)
        define i32 @main() {{ {chr(10).join(lines)}
        ret i32 0 }}"""
    done = subprocess.run(
        ["lli-22", "-"], input=program, capture_output=True, text=True, check=True
    )
    return [int(word) for word in done.stdout.split()]


ON_ANY_PROCESSOR = [
    n for n in range(120) if not re.search("amdgcn|half|copysign", random_function(n))
][:24]


@pytest.mark.needs("lli-22")
@pytest.mark.parametrize("number", ON_ANY_PROCESSOR)
def test_odd_widths_and_any_flow_give_what_lli_gives(number):
    text = random_function(number)
    function = lab.parse(text, mcpu="gfx900")[0]
    chance, inputs, written = np.random.default_rng(number), {}, []
    for argument in function.arguments:
        type = argument.type
        value = int.from_bytes(chance.bytes(16)) % (1 << type.scalar.bits)
        inputs[argument.reference] = value = 2.5 if type.scalar.is_float else value
        written.append(
            f"{type} splat ({type.scalar} {value})" if type.is_vector else f"{type} {value}"
        )
    result = function.signature.result
    parts = lab.simulate(function, inputs).result[:2]
    ours = [
        int(element) >> at & 0xFFFFFFFF
        for index, part in enumerate(parts)
        for element in np.ravel(part[0])
        for at in range(0, result.member(index).scalar.bits, 32)
    ]
    assert ours == dwords_from_lli(text, number, str(result), ", ".join(written))


@needs_llc
@pytest.mark.parametrize("number", [n for n in range(45) if "block3" in random_function(n)])
def test_structurized_code_means_the_same_and_llc_takes_it(number):
    function = lab.parse(random_function(number), mcpu="gfx900")[0]
    assert lab.validate(function, structured(function)).verdict == "same"
    flat = lab.run_pass(function, "structurizecfg").after
    # At -O2, llc 22 makes an invalid bitcast of any PHI of a vector of odd integers.
    assert "s_setpc_b64" in llc(flat.to_ir(), "-O0", language="ir")


AWKWARD = {
    "a switch, two returns and a dead block": """
        switch i8 %x, label %c [ i8 0, label %a  i8 1, label %b  i8 2, label %a ]
        dead: br label %b
        a: br label %b
        b: %r = phi i8 [ 3, %0 ], [ 4, %a ], [ 5, %dead ]
           ret i8 %r
        c: ret i8 %x""",
    "a switch with no cases": "switch i8 %x, label %a [] a: ret i8 %x",
    "an endless loop and unreachable code": """
        switch i8 %x, label %out [ i8 77, label %spin  i8 78, label %never ]
        spin: %n = phi i8 [ 0, %0 ], [ %m, %spin ]
              %m = add i8 %n, 1
              br label %spin
        never: unreachable
        out: ret i8 %x""",
}


@needs_llc
@pytest.mark.parametrize("name", AWKWARD)
def test_the_structurizer_leaves_one_exit_and_no_switch(name):
    function = lab.parse(f"define i8 @f(i8 %x) {{\n{AWKWARD[name]}\n}}", mcpu="gfx900")[0]
    flat = lab.run_pass(function, "structurizecfg").after
    ends = [block.terminator.opcode for block in flat.blocks]
    assert (set(ends), ends.count("ret")) == ({"br", "ret"}, 1)
    inputs = {"%x": np.arange(64)}
    assert np.array_equal(
        *(lab.simulate(each, inputs).result for each in (function, structured(function)))
    )
    assert "s_setpc_b64" in llc(flat.to_ir(), language="ir")


@needs_llc
def test_only_divergent_branches_are_annotated_and_as_llc_does():
    text = """define i8 @f(i1 inreg %same, i1 %own, i8 %x, ptr addrspace(3) %p) {
        entry: br i1 %same, label %first, label %fork
        first: store i8 0, ptr addrspace(3) %p
               br label %fork
        fork:  br i1 %own, label %then, label %else
        then:  store i8 1, ptr addrspace(3) %p
               br label %loop
        else:  store i16 2, ptr addrspace(3) %p
               br label %loop
        loop:  %n = phi i8 [ %x, %then ], [ %x, %else ], [ %half, %loop ]
               %half = lshr i8 %n, 1
               %again = icmp ugt i8 %half, 3
               br i1 %again, label %loop, label %exit
        exit:  ret i8 %half
    }"""
    ours = structured(lab.parse(text, mcpu="gfx900")[0]).to_ir()
    theirs = llc(text, "-O0", "-stop-after=si-annotate-control-flow", language="ir")
    calls = [sorted(re.findall(r"call .*@llvm.amdgcn.(\S+)\(", each)) for each in (ours, theirs)]
    assert calls[0] == calls[1]
    assert len(calls[0]) == 6


def test_the_exit_that_an_endless_loop_is_given_is_never_taken():
    body = AWKWARD["an endless loop and unreachable code"]
    function = lab.parse(f"define i8 @f(i8 %x) {{\n{body}\n}}", mcpu="gfx900")[0]
    result = lab.run_pass(function, "structurizecfg")
    assert {"lower-switch", "unify-exits"} <= {
        each.rule for each in result.decisions if each.applied
    }
    with pytest.raises(lab.LabError, match=r"steps|never end|going round"):
        lab.simulate(structured(function), {"%x": 77}, max_steps=2000)


@pytest.mark.parametrize("name", AWKWARD)
def test_the_structurizer_leaves_no_phi_of_one_value(name):
    function = lab.parse(f"define i8 @f(i8 %x) {{\n{AWKWARD[name]}\n}}", mcpu="gfx900")[0]
    flat = lab.run_pass(function, "structurizecfg").after
    phis = [each for each in flat.instructions() if each.is_phi]
    assert [phi for phi in phis if len(set(phi.operands) - {phi}) < 2] == []
