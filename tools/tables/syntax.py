"""Remake the assembly syntax tables by watching LLVM's printer. Run it after generate.py.

LLVM does not expose its assembly templates. So each instruction is printed again and again with
one operand changed at a time: the words that change are where that operand goes, and how they
change tells its style. `amdgpu_lab/target/syntax.py` describes the result.
"""

import gzip
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from generate import TABLES, Json, Pool, build_program

from amdgpu_lab import target
from amdgpu_lab.target.syntax import family

# One processor of each encoding family, and how the opcodes that MIR names already encoded end.
FAMILIES = {
    "gfx700": r"_V\d+(_si)?$",
    "gfx803": r"_V\d+(_vi|_gfx80)?$",
    "gfx900": r"_V\d+(_vi)?$",
    "gfx90a": r"_gfx90a$",
    "gfx942": r"_gfx90a$",
    "gfx1030": r"_gfx10$",
    "gfx1100": r"_gfx11$",
    "gfx1200": r"_gfx12$",
    "gfx1250": r"_gfx1250$|dpp8.*_gfx12$",
}
ALREADY_ENCODED = re.compile(r"^IMAGE_|^V_DUAL_|_dpp8_gfx")
WORD = re.compile(r"(\]?,?\s*\[?)((?:[^\s,(\[\]/]|\([^)]*\)|\[[^\]]*\]|/\*.*?\*/)+)")
# Operands with a syntax of their own, known by how they print.
SPECIAL = {
    "vmcnt(": "waitcnt",
    "expcnt(": "waitcnt",
    "depctr_": "depctr",
    "instid0(": "delay",
    "hwreg(": "hwreg",
    "gpr_idx(": "gpr_idx",
    "offset:swizzle(": "swizzle",
    "dpp8:": "dpp8",
    "attr": "attribute",
}
NAMELESS = r"/\*|invalid_|^\d"
SPELT_OUT = "waitcnt", "depctr", "delay"
# The values of the operands that print as names, where 0 to 7 is not the range.
VALUES = {
    "cpol": [*range(64), *range(2048, 2112)],
    "dpp_ctrl": range(0x170),
    "format": range(128),
    "tgt": range(64),
    "dst_unused": range(3),
    "simm16": range(1024),
    "src0": range(256),
    **dict.fromkeys(["dst_sel", "src0_sel", "src1_sel"], range(7)),
}
Operands = list[str | int]


def words_in_common(lines: list[list[str]]) -> int:
    """How many words all of the lines start with."""
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*lines, strict=False))))


class Printer:
    def __init__(self, program: Path, cpu: str) -> None:
        self.subtarget = target.subtarget(cpu)
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([program, cpu], stdin=pipe, stdout=pipe, text=True)
        self.names = Pool()
        self.known_names: dict[object, int] = {}

    def ask(self, *words: object) -> str:
        print(*words, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, words
        return answer.strip()


class Probe:
    """One encoded opcode, with operands that make every optional word appear."""

    def __init__(self, printer: Printer, pseudo: str, real: str) -> None:
        self.printer, self.opcode, self.real = printer, target.opcode(pseudo), target.opcode(real)
        self.classes = [printer.subtarget.operand_class(info) for info in self.real.operands]
        self.operands = self.filled_with(1)
        self.words = WORD.findall(printer.ask(real, *self.operands))

    def filled_with(self, number: int) -> Operands:
        usual = {"format": 2, "en": 15, "compr": 0, "src0_modifiers": 7, "src1_modifiers": 15}
        return [
            self.registers(position)[0]
            if self.classes[position]
            else usual.get(info.name, number if info.name in ("", "simm16", "src0") else 1)
            for position, info in enumerate(self.real.operands)
        ]

    def registers(self, position: int) -> list[str]:
        return [register.name for register in self.classes[position].members[:2]]

    def shape(self) -> object:
        """Opcodes of one shape print alike, so only one of them is probed."""
        again = self.printer.ask(self.real, *self.filled_with(77)).split()[1:]
        text = re.sub(r"v_dual_\w+", "", f"{again}{self.words[1:]}")
        return self.real.operands, self.opcode.operands, self.real.traits, text

    def printed(self, changes: dict[int, str | int]) -> list[str]:
        operands = [changes.get(position, old) for position, old in enumerate(self.operands)]
        return [word for _, word in WORD.findall(self.printer.ask(self.real, *operands))]

    def vary(self, position: int, values: Iterable[str | int]) -> tuple[int, list[str]]:
        """The index of the first word that depends on this operand, and each value's words."""
        lines = [self.printed({position: value}) for value in values]
        before = words_in_common(lines)
        after = words_in_common([line[before:][::-1] for line in lines])
        return before, [" ".join(line[before : len(line) - after]) for line in lines]

    def template(self) -> Json:
        fields = {}
        for position, info in enumerate(self.real.operands):
            if self.classes[position]:
                index, texts = self.vary(position, self.registers(position))
                if any(texts):
                    fields[index, 1] = self.register_field(position, index)
            elif info.name == "compr" and self.printer.subtarget.generation < 11:
                names = self.printer.names.add({0: "", 1: "compr"})
                fields[len(self.words) - 1, 0] = [position, "named", "", names]
            elif info.name == "en" or info.name.endswith("_modifiers"):
                continue
            elif found := self.immediate_field(position):
                if found[1][1] in SPELT_OUT:
                    return [[[" ", *found[1]]], []]
                fields.setdefault((found[0], 1), found[1])
        for index, (_, word) in enumerate(self.words[1:], 1):
            if (index, 1) not in fields:
                fields[index, 1] = self.other_field(word)
        return self.arrange(fields)

    def arrange(self, fields: dict[tuple[int, int], Json]) -> Json:
        """Split the fields into the operands, in their order, and the modifiers after them."""
        rows = [[self.words[index][0], *field] for (index, _), field in sorted(fields.items())]
        is_operand = ["," in row[0] or row[2] in ("value", "float", "int") for row in rows]
        if rows and (self.real.is_sopp or self.real.is_sop1 or self.real.is_sopk):
            is_operand[0] = True
        for row in rows:
            row[0] = " " if row[2] == "named" and row[0].isspace() else row[0]
        count = max((number + 1 for number, yes in enumerate(is_operand) if yes), default=0)
        return [rows[:count], rows[count:]]

    def register_field(self, position: int, index: int) -> Json:
        if self.real.is_export:
            return [position, "export"]
        modifiers = self.real.positions.get(f"{self.real.operands[position].name}_modifiers")
        word = self.printed({modifiers: 0x11})[index] if modifiers is not None else ""
        return [position, "float" if "-" in word else "int" if "sext" in word else "value"]

    def immediate_field(self, position: int) -> tuple[int, Json] | None:
        info = self.real.operands[position]
        index, texts = self.vary(position, [0, 1, 2])
        if info.name == "dpp_ctrl" or any("DPP" in text for text in texts):
            index, texts = self.vary(position, [1, 0x150, 0x151])
        if not any(texts):
            return None
        style = next((s for start, s in SPECIAL.items() if texts[1].startswith(start)), "")
        if style == "hwreg":
            ids = {number: number | 31 << 11 for number in range(64)}
            names = dict(zip(ids, self.vary(position, ids.values())[1], strict=True))
            named = {number: text[6:-1] for number, text in names.items() if "HW_" in text}
            return index, [position, style, "", self.printer.names.add(named)]
        if style or info.kind == "block":
            return index, [position, style or "block", re.match(r"(\w+(?=:))?", texts[1])[0]]
        if numbered := re.fullmatch(r"(?:(\w+):)?(2|0x2)", texts[2]):
            if info.name != "omod" and texts[1] != texts[2]:
                return index, self.number_field(position, numbered[1] or "")
        return index, [position, "named", "", self.names(position, (info.name, *texts))]

    def number_field(self, position: int, key: str) -> Json:
        texts = [text.rpartition(":")[2] for text in self.vary(position, [0, 1, 77, -3])[1]]
        bits = 0 if "-" in texts[3] else int(texts[3], 0).bit_length()
        style = "hex" if "0x" in texts[1] else "short" if "0x" in texts[2] else "decimal"
        return [position, style, key, [bits, not texts[0]]]

    def names(self, position: int, key: tuple[str, ...]) -> int:
        if key not in self.printer.known_names:
            values = VALUES.get(key[0], range(256 if "sendmsg" in key[2] else 8))
            texts = zip(values, self.vary(position, values)[1], strict=True)
            names = {value: text for value, text in texts if not re.search(NAMELESS, text)}
            self.printer.known_names[key] = self.printer.names.add(names)
        return self.printer.known_names[key]

    def other_field(self, word: str) -> Json:
        """A word that no single operand decides: fixed, or made of the sources' modifier bits."""
        key, bracket, _ = word.partition(":[")
        if not bracket:
            if word.startswith("v_dual_"):
                return [-1, "partner"]
            return [-1, "vcc"] if word in ("vcc", "vcc_lo") else [-1, "fixed", word]

        def elements(changes: dict[int, str | int]) -> list[int]:
            found = [w for w in self.printed(cleared | changes) if w.startswith(f"{key}:")]
            return json.loads(found[0].partition(":")[2]) if found else []

        cleared = {p: 0 for name, p in self.real.positions.items() if name.endswith("_modifiers")}
        plain = elements({}) or [0] * (word.count(",") + 1)
        places = [[-1, element] for element in plain]
        for position in cleared:
            for bit in 1, 2, 4, 8:
                for index, element in enumerate(elements({position: bit})):
                    if element != plain[index]:
                        places[index] = [position, bit]
        return [-1, "bits", key, [int(bool(elements({}))), places]]


def encodings(printer: Printer) -> dict[str, str]:
    """The encoded opcode for each opcode that final MIR may hold on this processor."""
    subtarget = printer.subtarget
    pseudos = [name for name, text in subtarget.mnemonics.items() if text]
    if not subtarget.has("sdwa"):
        pseudos = [name for name in pseudos if not target.opcode(name).is_sdwa]
    found = {name: printer.ask("?", name) for name in pseudos}
    for name in target.opcode_names(encoded=True):
        if ALREADY_ENCODED.search(name) and re.search(FAMILIES[subtarget.cpu], name):
            found[name] = name
        elif name.endswith("_gfx9_gfx9") and subtarget.generation == 9:
            # llc never selects some of these, and so has no map to them. People do write them.
            found.setdefault(name.removesuffix("_gfx9") + "_e64", name)

    def lines_up(pseudo: str, real: str) -> bool:
        pairs = zip(target.opcode(pseudo).operands, target.opcode(real).operands, strict=False)
        return all(theirs.name in (ours.name, "") for ours, theirs in pairs)

    return {
        pseudo: real
        for pseudo, real in found.items()
        if not target.opcode(real).is_pseudo and lines_up(pseudo, real)
    }


def syntax_table(printer: Printer) -> Json:
    templates, by_shape, mnemonics = Pool(), {}, defaultdict(list)
    for pseudo, real in encodings(printer).items():
        probe = Probe(printer, pseudo, real)
        if (shape := probe.shape()) not in by_shape:
            by_shape[shape] = templates.add(probe.template())
        partners = [word for _, word in probe.words[1:] if word.startswith("v_dual_")]
        mnemonics[" ".join([probe.words[0][1], *partners])].append(f"{pseudo}={by_shape[shape]}")
    return {
        "mnemonics": {mnemonic: " ".join(uses) for mnemonic, uses in mnemonics.items()},
        "templates": list(templates),
        "names": list(printer.names),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = build_program("print_instructions", Path(folder))
        for cpu in FAMILIES:
            printer = Printer(program, cpu)
            text = json.dumps(syntax_table(printer), separators=(",", ":"))
            printer.process.communicate()
            path = TABLES / f"syntax{family(printer.subtarget)}.json.gz"
            path.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
