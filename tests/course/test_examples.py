import pytest
from oracle import needs_llc

import amdgpu_lab as lab
from amdgpu_lab.course.examples import AS_WRITTEN, catalogue
from amdgpu_lab.mir import listing
from tools.make_examples import outputs

EXAMPLES = catalogue()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_stage_loads_with_its_own_listing_as_its_source(name):
    for mcpu in EXAMPLES[name].mcpu:
        for stage in EXAMPLES[name].stages:
            function = lab.example(name, stage, mcpu=mcpu)
            assert function.subtarget.cpu == mcpu
            numbers = {(n, line.number) for n, line in enumerate(listing(function), 1)}
            assert all(shown in (0, position) for position, shown in numbers)
            assert all(instruction.line for instruction in function.instructions())


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_generated_file_is_left_over(name):
    example = EXAMPLES[name]
    stages = set(example.stages) - {AS_WRITTEN}
    listed = {example.path(stage, mcpu) for stage in stages for mcpu in example.mcpu}
    assert set(example.folder.glob("gfx*")) == listed


@needs_llc
@pytest.mark.parametrize("name", EXAMPLES)
def test_the_stored_output_is_what_llc_makes(name):
    for path, text in outputs(EXAMPLES[name]):
        assert path.read_text("utf-8") == text, f"run: python tools/make_examples.py {name}"


@pytest.mark.parametrize(
    ("arguments", "mcpu", "message"),
    [
        (["waterfal"], None, "did you mean waterfall?"),
        (["waterfall", "assembly"], None, "Choose from: isel,"),
        (["waterfall"], "gfx600", "Choose from: gfx900, gfx1030"),
        (["../data/waterfall"], None, "there is no example"),
    ],
)
def test_a_wrong_name_lists_the_choices(arguments, mcpu, message):
    with pytest.raises(lab.LabError) as caught:
        lab.example(*arguments, mcpu=mcpu)
    assert message in str(caught.value)
