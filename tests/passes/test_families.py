"""Every function of every family in families/ comes out of our pass as it does out of llc's."""

import re

import pytest
from explanations import assert_explained_as_on_file, outcome, results_of
from families import module_text, read_families, targets
from oracle import bodies, llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.cli import main

FAMILIES = read_families()
NOT_LIKE_LLC = [key for key, family in FAMILIES.items() if "not_like_llc" in family]


def without_repeats(match):
    return ", ".join(dict.fromkeys(match[0].split(", ")))


def listings(mir, fields):
    """Each function's lines, with its blocks numbered in order, and the fields that matter."""
    found = []
    for document, body in zip(re.split(r"^name:", mir, flags=re.M)[1:], bodies(mir), strict=True):
        labels = re.findall(r"^  (bb\.\d+)", body, re.M)
        body = re.sub(r"bb\.\d+", lambda m, labels=labels: f"bb.{labels.index(m[0])}", body)
        body = re.sub(r"(?<=liveins: ).*", without_repeats, body)
        values = [re.findall(rf"[ ,]({key}): +([^,\n]+)", document) for key in fields.split()]
        found.append([*(line.strip() for line in body.splitlines() if line.strip()), str(values)])
    return found


def by_library(text, pass_name, mcpu, mattr):
    module = lab.parse(text, mcpu=mcpu, mattr=mattr)
    runs = [results_of(function, pass_name) for function in module]
    module.functions = [results[-1].after for results in runs]
    return module.to_mir(), [result for results in runs for result in results]


def by_command(text, flags, mcpu, mattr, folder):
    (folder / "in.mir").write_text(text)
    target = "-mtriple=amdgcn-amd-amdhsa", f"-mcpu={mcpu}", f"-mattr={mattr}"
    assert main(["llc", *target, *flags, str(folder / "in.mir"), "-o", str(folder / "out")]) == 0
    return (folder / "out").read_text(), []


def both_results(key, mcpu, mattr, folder):
    """A family with `flags` needs several passes: it goes through `allocate` or the command."""
    family, pass_name = FAMILIES[key], key[0]
    text, flags = module_text(family, mcpu, mattr), family.get("flags", "").split()
    theirs = llc(text, f"-mattr={mattr}", *(flags or [f"-run-pass={pass_name}"]), mcpu=mcpu)
    if flags and pass_name != "greedy":
        ours, results = by_command(text, flags, mcpu, mattr, folder)
    else:
        ours, results = by_library(text, pass_name, mcpu, mattr)
    fields = family.get("fields", "")
    return listings(ours, fields), listings(theirs, fields), results


@needs_llc
@pytest.mark.parametrize("key", [key for key in FAMILIES if key not in NOT_LIKE_LLC], ids=": ".join)
def test_same_code_as_llc_for_the_reasons_expected(key, tmp_path):
    seen = set()
    for mcpu, mattr in targets(FAMILIES[key]):
        ours, theirs, results = both_results(key, mcpu, mattr, tmp_path)
        assert theirs
        for number, (mine, expected) in enumerate(zip(ours, theirs, strict=True)):
            assert mine == expected, f"f{number} on {mcpu}"
        if results:  # The command gives none.
            assert_explained_as_on_file(key, mcpu, mattr, results)
        seen.update(outcome(each) for result in results for each in result.decisions)
    assert set(FAMILIES[key].get("decides", "").split()) <= seen
    assert "unexplained" not in seen


@pytest.mark.parametrize("key", NOT_LIKE_LLC, ids=": ".join)
def test_same_results_where_llc_is_no_guide(key):
    for mcpu, mattr in targets(FAMILIES[key]):
        for function in lab.parse(module_text(FAMILIES[key], mcpu, mattr), mcpu=mcpu, mattr=mattr):
            result = lab.run_pass(function, key[0])
            verdict = lab.equivalent(function, result.after, runs=4)
            assert result.changed
            assert verdict, f"{verdict}\n{result.after}"
            lab.verify(result.after)
