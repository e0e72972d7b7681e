"""Remake amdgpu_lab/target/tables from LLVM 22's own tables: `make tables`.

Needs a C++ compiler and Debian's llvm-22-dev, libzstd-dev and zlib1g-dev.
"""

import gzip
import json
import re
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import names

HERE = Path(__file__).parent
TABLES = HERE.parents[1] / "amdgpu_lab/target/tables"
Json = Any

# Every register is a run of 16-bit units on one line; these are where the files start, in dwords.
FILES = {"sgpr": 0, "ttmp": 112, "special": 128, "vgpr": 256, "agpr": 1280}
NUMBERED = re.compile(r"(SGPR|VGPR|AGPR|TTMP)(\d+)")
ENCODING_ALIAS = re.compile(r"_(ci|vi|gfx\w+?)(_|$)")


def build_program(name: str, folder: Path) -> Path:
    """Compile one of the C++ programs beside this file against LLVM."""

    def config(*flags: str) -> list[str]:
        return subprocess.check_output(["llvm-config-22", *flags], text=True).split()

    libraries = config("--link-static", "--libs", "amdgpucodegen")
    linked = [library for library in libraries if "Polly" not in library]
    flags = [*config("--cxxflags", "--ldflags"), *linked, "-lzstd", "-lz"]
    subprocess.run(["c++", HERE / f"{name}.cpp", "-o", folder / name, *flags], check=True)
    return folder / name


def dump() -> Json:
    with tempfile.TemporaryDirectory() as folder:
        return json.loads(subprocess.check_output([build_program("dump_tables", Path(folder))]))


class Pool(dict[str, int]):
    """Stores each distinct value once and hands out its index."""

    def add(self, value: Json) -> int:
        return self.setdefault(json.dumps(value), len(self))

    def contents(self) -> list[Json]:
        return [json.loads(text) for text in self]


def set_bits(value: int, bit_names: list[str]) -> list[str]:
    return [name for bit, name in enumerate(bit_names) if name and value >> bit & 1]


def opcode_table(opcodes: list[Json]) -> Json:
    layouts, traits, implicit = Pool(), Pool(), Pool()
    table = {}
    for opcode in opcodes:
        operands = [
            [names.OPERANDS[name], names.OPERAND_TYPES[kind], *rest]
            for name, kind, *rest in opcode["operands"]
        ]
        flags = set_bits(opcode["flags"], names.FLAGS)
        flags += set_bits(opcode["target_flags"], names.TARGET_FLAGS)
        registers = [[r.lower() for r in opcode[k]] for k in ("implicit_defs", "implicit_uses")]
        row = [layouts.add(operands), traits.add(flags), implicit.add(registers)]
        row += [opcode["defs"], opcode["size"]]
        row += [f"{names.RELATIONS[key]}={other}" for key, other in opcode["related"].items()]
        table[opcode["name"]] = " ".join(map(str, row))
    pools = {"layouts": layouts, "traits": traits, "implicit": implicit}
    return {"opcodes": table} | {name: pool.contents() for name, pool in pools.items()}


def place_registers(raw: Json) -> dict[str, tuple[int, int]]:
    """The first unit and the number of units of every register that MIR can name."""
    registers = {name: r for name, r in raw["registers"].items() if not ENCODING_ALIAS.search(name)}
    offsets = {name: offset // 16 for name, offset, *_ in raw["subregisters"]}
    places: dict[str, tuple[int, int]] = {}
    free = 2 * FILES["special"]
    for name, register in sorted(registers.items(), key=lambda item: -len(item[1]["parts"])):
        if numbered := NUMBERED.match(name):
            start = 2 * (FILES[numbered[1].lower()] + int(numbered[2])) + name.endswith("HI16")
            places[name] = start, 1 if name.endswith(("LO16", "HI16")) else 2 * name.count("_") + 2
        elif name not in places:
            base = register["base_class"]
            bits = raw["classes"][base]["bits"] if base >= 0 else 32
            places[name] = free, max(bits // 16, 2)
            for index, part in register["parts"].items():
                places[part] = free + offsets[index], 1 if index.endswith("16") else 2
            free += places[name][1]
    assert free <= 2 * FILES["vgpr"]
    return places


def runs(places: list[tuple[int, int]]) -> list[list[int]]:
    """[first start, last start, step, size] for each evenly spaced run, in the order given."""
    found: list[list[int]] = []
    for start, size in places:
        first, last, step, last_size = found[-1] if found else (0, 0, 0, 0)
        if size == last_size and start > last and (first == last or start - last == step):
            found[-1] = [first, start, start - last, size]
        else:
            found.append([start, start, 1, size])
    return found


def register_table(raw: Json, places: dict[str, tuple[int, int]]) -> Json:
    by_base_class = defaultdict(list)
    for name, place in places.items():
        by_base_class[raw["registers"][name]["base_class"], place[1]].append(place)
    kept = "name", "bits", "allocatable", "priority", "global_priority", "copy_cost", "flags"
    masks = {}
    for name, preserved in raw["register_masks"].items():
        whole = [places[reg] for reg in preserved if reg in places]
        masks[name.lower()] = hex(sum({1 << u for at, n in whole for u in range(at, at + n)}))
    special = [name for name in places if not NUMBERED.match(name)]
    return {
        "files": FILES,
        "special": {name.lower(): places[name] for name in special},
        "constant": [name.lower() for name in special if raw["registers"][name]["constant"]],
        "registers": [
            [*run, base]
            for (base, _), found in by_base_class.items()
            for run in runs(sorted(found))
        ],
        "classes": [
            [
                *(rc[key] for key in kept),
                hex(rc["lane_mask"]),
                hex(sum(1 << other for other in rc["subclasses"])),
                json.dumps(runs([places[reg] for reg in rc["members"] if reg in places])),
            ]
            for rc in raw["classes"]
        ],
        "subregisters": raw["subregisters"],
        "register_masks": masks,
    }


def class_relations(raw: Json) -> Json:
    """One JSON string per class, so that only the classes in use are ever decoded."""

    def sparse(row: list[int]) -> dict[int, int]:
        return {index: rc for index, rc in enumerate(row) if rc >= 0}

    return [
        json.dumps(
            {
                "with_subreg": sparse(rc["with_subreg"]),
                "of_subreg": sparse(rc["of_subreg"]),
                "projections": {i: hex(sum(1 << c for c in cs)) for i, cs in rc["projections"]},
            },
            separators=(",", ":"),
        )
        for rc in raw["classes"]
    ]


def processor_tables(raw: Json) -> dict[str, Json]:
    modes, encodings = Pool(), Pool()
    processors = {
        name: {
            "features": " ".join(cpu["features"]),
            "modes": {size: modes.add(table) for size, table in cpu["modes"].items()},
            "encoding": encodings.add(cpu["mnemonics"]),
        }
        for name, cpu in raw["processors"].items()
    }
    summary = {"processors": processors, "features": raw["features"], "modes": modes.contents()}
    summary |= {"operand_flags": raw["operand_flags"], "llvm": raw["version"]}
    mnemonics = {f"mnemonics{index}": table for index, table in enumerate(encodings.contents())}
    return {"processors": summary} | mnemonics


def main() -> None:
    raw = dump()
    pseudo = 1 << names.FLAGS.index("is_pseudo")
    tables = {
        "opcodes": opcode_table([o for o in raw["opcodes"] if o["flags"] & pseudo]),
        "encoded_opcodes": opcode_table([o for o in raw["opcodes"] if not o["flags"] & pseudo]),
        "registers": register_table(raw, place_registers(raw)),
        "class_relations": class_relations(raw),
        **processor_tables(raw),
    }
    for name, table in tables.items():
        text = json.dumps(table, separators=(",", ":"))
        (TABLES / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
