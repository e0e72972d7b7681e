"""Puts random one-line faults into the source, and counts those that the tests notice.

    python tools/mutation.py [--count 100] [--seed 1] [FOLDER...]

The faults are cosmic-ray's (`pip install ".[mutation]"`). Each place in the code that it can change
is equally likely, type annotations aside. All work is done in copies of the checkout.

The tests are first run once under coverage. A mutant then meets the tests that ran its line and,
after those, the others that ran its file, quickest first, for `--seconds` of test time in all. The
survivors then meet the notebooks and the rest of the tests, which coverage cannot follow. One that
is left may still be one that a slower test would have killed. `--coverage FILE` keeps the record of
the first run, to be used again while the source is unchanged.
"""

from __future__ import annotations

import argparse
import difflib
import itertools
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Queue

import coverage
from cosmic_ray import plugins
from cosmic_ray.ast import ast_nodes, get_ast_from_path
from cosmic_ray.mutating import mutate_code
from parso.tree import NodeOrLeaf
from tqdm import tqdm

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ["amdgpu_lab/sim", "amdgpu_lab/passes", "amdgpu_lab/check"]
# The other tests mostly work in browsers and kernels, which coverage does not follow.
TESTS = [f"tests/{name}" for name in "analysis backend check cli llvm passes sim".split()]
WITH_NOTEBOOKS = "--nbval", "--nbval-current-env", "--dist=loadscope"
MEMORY_LIMIT = 4 << 30  # A mutant can turn a small array into a vast one.


@dataclass(frozen=True)
class Mutant:
    path: str
    line: int
    source: str

    def __str__(self) -> str:
        original = (ROOT / self.path).read_text().splitlines()
        changes = difflib.unified_diff(original, self.source.splitlines(), n=0, lineterm="")
        lines = [f"    {line[0]} {line[1:].strip()}" for line in list(changes)[3:]]
        return "\n".join([f"{self.path}:{self.line}", *lines])


def is_in_annotation(node: NodeOrLeaf) -> bool:
    while parent := node.parent:
        before = node.get_previous_sibling()
        if before == "->" or (before == ":" and parent.type in ("tfpdef", "annassign")):
            return True
        node = parent
    return False


def mutants(folders: list[str], seed: int) -> Iterator[Mutant]:
    """One mutant of each place that has any, in a random order."""
    chance = random.Random(seed)
    kinds = [plugins.get_operator(name) for name in sorted(plugins.operator_names())]
    operators = [kind() for kind in kinds if not kind.arguments()]
    paths = sorted(path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    nodes = {path: list(ast_nodes(get_ast_from_path(path))) for path in paths}
    places = [(path, index) for path in paths for index in range(len(nodes[path]))]
    chance.shuffle(places)
    for path, index in places:
        node = nodes[path][index]
        choices = [
            (operator, number, start[0])
            for operator in operators
            for number, (start, _) in enumerate(operator.mutation_positions(node))
        ]
        if choices and not is_in_annotation(node):
            operator, number, line = chance.choice(choices)
            earlier = sum(len(list(operator.mutation_positions(n))) for n in nodes[path][:index])
            source = mutate_code(path.read_text(), operator, earlier + number)
            yield Mutant(path.relative_to(ROOT).as_posix(), line, source)


def copy_checkout(to: Path) -> Path:
    shutil.copytree(ROOT, to, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    return to


def pytest_in(copy: Path, *arguments: str, timeout: float | None = None) -> int:
    """A run with a `timeout` has a limit on its memory too, under which no browser can start."""

    def limit_memory() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))

    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments],
        cwd=copy,
        env={**os.environ, "PYTHONPATH": str(copy)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=timeout,
        preexec_fn=limit_memory if timeout else None,
    ).returncode


def reports_of(copy: Path, *arguments: str) -> list[dict]:
    """What pytest says of each test that it runs."""
    pytest_in(copy, "--report-log=report.jsonl", *arguments)
    reports = map(json.loads, (copy / "report.jsonl").read_text().splitlines())
    return [report for report in reports if report.get("when") == "call"]


def measure(copy: Path, tests: list[str], jobs: int) -> dict:
    """The seconds that each passing test takes, and the tests that run each line of each file."""
    options = "--cov=amdgpu_lab --cov-context=test --cov-report= --dist=loadscope"
    reports = reports_of(copy, *options.split(), f"-n={jobs}", *tests)
    seconds = {each["nodeid"]: each["duration"] for each in reports if each["outcome"] == "passed"}
    numbers = {test: number for number, test in enumerate(seconds)}
    data = coverage.CoverageData(str(copy / ".coverage"))
    data.read()
    lines = {
        Path(path).relative_to(copy).as_posix(): {
            str(line): sorted({numbers.get(each.rpartition("|")[0], -1) for each in tests} - {-1})
            for line, tests in data.contexts_by_lineno(path).items()
        }
        for path in data.measured_files()
    }
    return {"tests": list(seconds.items()), "lines": lines}


def tests_for(mutant: Mutant, record: dict, budget: float) -> list[str]:
    by_line = record["lines"].get(mutant.path, {})
    of_line = set(by_line.get(str(mutant.line), ()))
    # A table is made at import and a cached function runs once, so other tests may rely on them.
    candidates = set().union(*by_line.values()) or range(len(record["tests"]))
    chosen = []
    for number in sorted(candidates, key=lambda n: (n not in of_line, record["tests"][n][1])):
        test, seconds = record["tests"][number]
        if seconds <= budget:
            chosen.append(test)
            budget -= seconds
    return chosen


@contextmanager
def applied(mutants: list[Mutant], copy: Path) -> Iterator[None]:
    def write(path: str, source: str) -> None:
        (copy / path).write_text(source)
        # Python would take the old bytecode for a file of the same size and second of writing.
        shutil.rmtree((copy / path).parent / "__pycache__", ignore_errors=True)

    originals = {each.path: (copy / each.path).read_text() for each in mutants}
    for mutant in mutants:
        write(mutant.path, mutant.source)
    try:
        yield
    finally:
        for path, source in originals.items():
            write(path, source)


def is_killed(mutant: Mutant, tests: list[str], copy: Path, timeout: float) -> bool:
    (copy / "chosen.txt").write_text("\n".join(tests))
    try:
        with applied([mutant], copy):
            status = pytest_in(copy, "-x", "@chosen.txt", timeout=timeout)
    except subprocess.TimeoutExpired:
        return True  # The mutant has an endless loop.
    if status != 4:  # pytest gives 4 when it cannot find a test.
        return status != 0
    if pytest_in(copy, "--collect-only", "@chosen.txt"):
        raise SystemExit("The record of coverage names tests that do not exist; remove it.")
    # A test that is made from a table goes away with its row, and that is no failure.
    with applied([mutant], copy):
        return pytest_in(copy, "-x", *sorted({test.partition("::")[0] for test in tests})) != 0


def killed_by_the_rest(
    survivors: list[Mutant], copy: Path, rest: list[str], jobs: int
) -> Iterator[Mutant]:
    """The slow tests run on many mutants at once. Those that fail then meet each one alone."""

    def failures(mutants: list[Mutant], tests: list[str], workers: int = 0) -> set[str]:
        with applied(mutants, copy):
            reports = reports_of(copy, *WITH_NOTEBOOKS, f"-n={workers}", *tests)
        # A cell needs those before it, so a notebook is run whole.
        failed = (each["nodeid"] for each in reports if each["outcome"] == "failed")
        return {name.partition("::Cell")[0] for name in failed}

    while survivors:
        together = list({each.path: each for each in survivors}.values())
        survivors = [each for each in survivors if each not in together]
        suspects = failures(together, rest, jobs)
        if suspects and (suspects := suspects - failures([], sorted(suspects))):
            yield from (each for each in together if failures([each], sorted(suspects)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folders", nargs="*", default=FOLDERS)
    parser.add_argument("--tests", nargs="+", default=TESTS)
    parser.add_argument("--rest", nargs="+", default=["tests", "notebooks"], help="for survivors")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60, help="test time for each mutant")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--coverage", type=Path, help="where to keep the record of coverage")
    options = parser.parse_args()
    sample = list(itertools.islice(mutants(options.folders, options.seed), options.count))
    with tempfile.TemporaryDirectory() as folder:
        copies = [copy_checkout(Path(folder).resolve() / str(n)) for n in range(options.jobs)]
        kept = options.coverage or Path(folder, "coverage.json")
        if not kept.exists():
            kept.write_text(json.dumps(measure(copies[0], options.tests, options.jobs)))
        record = json.loads(kept.read_text())
        idle: Queue[Path] = Queue()
        for copy in copies:
            idle.put(copy)

        def attempt(mutant: Mutant) -> bool:
            copy = idle.get()
            try:
                tests = tests_for(mutant, record, options.seconds)
                return is_killed(mutant, tests, copy, timeout=4 * options.seconds + 120)
            finally:
                idle.put(copy)

        with ThreadPoolExecutor(options.jobs) as pool:
            killed = list(tqdm(pool.map(attempt, sample), total=len(sample), disable=None))
        survivors = [each for each, is_dead in zip(sample, killed, strict=True) if not is_dead]
        rest = [*options.rest, *(f"--ignore={each}" for each in options.tests)]
        late = list(killed_by_the_rest(survivors, copies[0], rest, options.jobs))
    for mutant in survivors:
        print(f"{'killed by the rest of the tests' if mutant in late else 'survived'}: {mutant}")
    print(f"{sum(killed) + len(late)} of {len(sample)} mutants killed")


if __name__ == "__main__":
    main()
