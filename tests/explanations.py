"""One example of each sentence that the passes say, kept in tests/passes/families/PASS.txt.

llc gives no reasons, so these files are checked by reading them. After a change to what a pass
says, run `python tests/explanations.py` and read the difference.
"""

import re
from collections import defaultdict
from functools import cache

from families import FOLDER, module_text, read_families, targets

import amdgpu_lab as lab

_PARTICULARS = re.compile(
    r"""[%$@][\w.$-]*\w | \b[A-Z]+_\w+ | (\b[a-z]+\.?|-)?\d[\w.]*\b | \b\w+_\d\w*
      | \w+-scope | \b(acquire|release|acq_rel|seq_cst|monotonic)\b | \w+cnt\b""",
    re.VERBOSE,
)
_WIDTH = 110


def results_of(function, pass_name):
    """greedy stands for all the passes of allocation."""
    if pass_name == "greedy":
        return lab.allocate(function).passes
    return [lab.run_pass(function, pass_name)]


def outcome(decision):
    """`rule` if it was applied, `!condition` if that stopped it, or else `-rule`."""
    if decision.applied:
        return decision.rule
    return f"!{decision.condition}" if decision.condition else f"-{decision.rule}"


def kinds_of(outcome, reason):
    """Each clause, without its registers, opcodes and numbers."""
    plain = re.sub(r"#((,| and| or) #)+", "#", _PARTICULARS.sub("#", reason))
    return {(outcome, clause) for clause in re.split(r"[;.] ", plain.removesuffix("."))}


def entry(result, decision):
    """The decision, and below it the first and the last instruction that it is about."""
    known = {
        each.id: each for code in (result.after, result.before) for each in code.instructions()
    }
    ends = dict.fromkeys([*decision.instructions[:1], *decision.instructions[-1:]])
    about = (str(known.get(id, "(made and removed)")).split(", implicit")[0] for id in ends)
    lines = [f"{outcome(decision)}: {decision.reason}", *(f"  {x[:_WIDTH].strip()}" for x in about)]
    return "\n".join(lines)


def place(name, mcpu, mattr, result):
    return f"# {name}; {mcpu}{mattr}; {result.before.name}"


@cache
def on_file(pass_name):
    """The entries of each function, and the kinds of sentence among them."""
    entries, kinds = defaultdict(list), set()
    for paragraph in (FOLDER / f"{pass_name}.txt").read_text().strip().split("\n\n"):
        heading, _, text = paragraph.partition("\n")
        entries[heading].append(text)
        kinds.update(kinds_of(*text.splitlines()[0].split(": ", 1)))
    return entries, kinds


def assert_explained_as_on_file(key, mcpu, mattr, results):
    entries, kinds = on_file(key[0])
    said = defaultdict(list)
    for result in results:
        heading = place(key[1], mcpu, mattr, result)
        for each in result.decisions:
            assert each.reason.endswith(".")
            assert kinds_of(outcome(each), each.reason) <= kinds, entry(result, each)
        if heading in entries:
            said[heading] += [entry(result, each) for each in result.decisions]
    for heading, found in said.items():
        assert set(entries[heading]) <= set(found), heading


def every_decision():
    for (pass_name, name), family in read_families().items():
        for mcpu, mattr in (
            targets(family) if "flags" not in family or pass_name == "greedy" else ()
        ):
            for function in lab.parse(module_text(family, mcpu, mattr), mcpu=mcpu, mattr=mattr):
                for result in results_of(function, pass_name):
                    for each in result.decisions:
                        yield pass_name, place(name, mcpu, mattr, result), result, each


def main():
    examples, seen = defaultdict(list), defaultdict(set)
    for pass_name, heading, result, each in every_decision():
        if kinds := kinds_of(outcome(each), each.reason) - seen[pass_name]:
            seen[pass_name] |= kinds
            examples[pass_name].append(f"{heading}\n{entry(result, each)}\n")
    for pass_name, entries in examples.items():
        (FOLDER / f"{pass_name}.txt").write_text("\n".join(entries))


if __name__ == "__main__":
    main()
