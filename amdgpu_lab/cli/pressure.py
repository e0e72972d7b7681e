"""Register pressure: the 32-bit SGPRs, VGPRs and AGPRs that each instruction needs at once."""

from __future__ import annotations

from ..analysis.pressure import FILES, Pressure
from ..mir import Function
from .reporting import (
    Report,
    chosen_functions,
    identity,
    instruction_texts,
    make_parser,
    show,
    table,
    title,
)


def main(arguments: list[str]) -> int:
    parser = make_parser("pressure", __doc__)
    parser.add_argument("--live", action="store_true", help="list what is live after each one")
    options = parser.parse_args(arguments)
    reports = [_report(function, options.live) for function in chosen_functions(options)]
    show(options, reports, map(_lines, reports))
    return 0


def _report(function: Function, lists_values: bool) -> Report:
    pressure, texts, rows = Pressure(function), instruction_texts(function), []
    for point in pressure.points:
        instruction = point.instruction
        row: Report = {"line": instruction.line, "block": str(instruction.block)}
        row |= point.during._asdict() | {"text": texts[instruction]}
        if lists_values:
            row["live"] = [str(value) for value in pressure.live_after(instruction)]
        rows.append(row)
    return identity(function) | {"peak": pressure.peak._asdict(), "instructions": rows}


def _lines(report: Report) -> list[str]:
    peak = report["peak"]
    files = [file for file in FILES if peak[file] or file != "agpr"]
    rows = [
        (
            *(row["line"], row["block"], *(row[file] for file in files)),
            row["text"] + (f"  ; live: {' '.join(row['live'])}" if row.get("live") else ""),
        )
        for row in report["instructions"]
    ]
    summary = ", ".join(f"{peak[file]} {file.upper()}s" for file in files)
    header = "line", "block", *map(str.upper, files), "instruction"
    return [f"{title(report)}: at most {summary}", *table(header, rows)]
