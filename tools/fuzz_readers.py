"""Feed the MIR and assembly readers damaged files: only our own errors may come out.

    python tools/fuzz_readers.py [--runs 20000] [--seed 1] [FILE...]

The samples are the course's examples and the reader's test cases, or the files given. What reads is
also printed, verified and analysed. Each new kind of crash is printed with the seed that makes it.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

import amdgpu_lab as lab
from amdgpu_lab.analysis.loops import Loops
from amdgpu_lab.analysis.pressure import Pressure
from amdgpu_lab.analysis.spills import spill_slots

ROOT = Path(__file__).parents[1]
TOKEN = re.compile(r"[%$@]?[\w.-]+|\s+|.")
AWKWARD = (
    *"(){}[]<>,:=;\"'`#&*!|%$@\\\t\n\0", "", "", "-1", "0", "0x", "9" * 30, "9" * 5000, "1e999",
    "²", "٣", "é", "---", "...", "::", "$noreg", "%bb.99", "%stack.9", "undef", "implicit", "[]",
    "{}", "(" * 300, "[" * 300, "- " * 300, "(tied-def 99)", ".sub31",
)  # fmt: skip


def default_samples() -> list[Path]:
    patterns = "data/*/gfx900.*", "tests/mir/cases/*.mir"
    found = sorted(path for pattern in patterns for path in ROOT.glob(pattern))
    return [path for path in found if path.stat().st_size < 15_000]


def damage(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    for _ in range(chance.choice([1, 1, 1, 2, 5])):
        here, there = chance.randrange(len(lines)), chance.randrange(len(lines))
        tokens = TOKEN.findall(lines[here]) or [""]
        at = chance.randrange(len(tokens))
        match chance.randrange(8):
            case 0:
                tokens = [lines[there]]
            case 1:
                tokens = tokens[:at]
            case 2:
                del tokens[at : at + chance.randrange(1, 6)]
            case 3:
                tokens.insert(at, chance.choice(AWKWARD))
            case 4 | 5:
                tokens[at] = chance.choice(AWKWARD)
            case _:
                tokens[at] = chance.choice(TOKEN.findall(lines[there]) or [""])
        lines[here] = "".join(tokens)
    return "\n".join(lines)


def exercise(text: str) -> None:
    """Do with the text what a user would do next."""
    module = lab.parse(text)
    for function in module:
        str(function.copy())
        Loops(function)
        Pressure(function)
        for slot in spill_slots(function):
            str((slot.holds, slot.file, slot.place))
    module.to_mir()
    str((module.variables, [function.signature.parameters for function in module]))
    lab.verify(module)


def crashes(samples: list[Path], seeds: range) -> Iterator[str]:
    """A report for each place that raises anything but a `LabError`."""
    texts, seen = [path.read_text() for path in samples], set()
    for seed in seeds:
        chance = random.Random(seed)
        index = chance.randrange(len(texts))
        try:
            exercise(damage(texts[index], chance))
        except lab.LabError as error:
            str(error)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in seen:
                seen.add(place)
                yield f"seed {seed}, {samples[index].name}: {place}: {error!r:.200}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1, help="the seed of the first run")
    options = parser.parse_args()
    seeds, found = range(options.seed, options.seed + options.runs), 0
    for report in crashes(options.files or default_samples(), seeds):
        found += 1
        print(report, flush=True)
    print(f"{options.runs} runs, {found} kinds of crash")
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
