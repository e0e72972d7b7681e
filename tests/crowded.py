"""Random MIR with more live values than registers: tuples, partial writes, loops and calls."""

import random

START = """\
--- |
  define void @crowded() "amdgpu-num-vgpr"="{vgprs}" "amdgpu-num-sgpr"="{sgprs}" {{
    ret void
  }}
...
---
name: crowded
tracksRegLiveness: true
frameInfo:
  adjustsStack: true
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'
  sgprForEXECCopy: '$sgpr100_sgpr101'
body: |
"""
SCALAR = {"sreg_32": 1, "sreg_64_xexec": 2, "sgpr_128": 4, "sgpr_256": 8}
VECTOR = {"vgpr_32": 1, "vreg_64_align2": 2, "vreg_128_align2": 4}
LOADS = {2: "S_LOAD_DWORDX2_IMM", 4: "S_LOAD_DWORDX4_IMM", 8: "S_LOAD_DWORDX8_IMM"}


def crowded_mir(seed, mcpu="gfx900"):
    return _Writer(random.Random(seed), mcpu).text()


class _Writer:
    def __init__(self, chance, mcpu):
        self.random, self.mcpu = chance, mcpu
        self.lines, self.blocks, self.count = [], 0, 1
        self.has_calls = chance.random() < 0.25
        self.values = []  # (name, class, the dwords that hold something)

    def text(self):
        chance = self.random
        self.lines = ["bb.0:", "liveins: $sgpr4_sgpr5", "%0:sgpr_64 = COPY $sgpr4_sgpr5"]
        for _ in range(chance.randint(8, 22)):
            self.define()
        self.region(3)
        for value in self.values:
            self.lines.append(f"S_NOP 0, implicit {self.part(value)}")
        vgprs = chance.choice([48, 64] if self.has_calls else [12, 16, 24])
        start = START.format(
            vgprs=vgprs // 2 if self.mcpu == "gfx942" else vgprs,
            sgprs=chance.choice([48, 64] if self.has_calls else [32, 36, 44]),
        )
        indented = (f"  {line}" if line[:3] == "bb." else f"    {line}" for line in self.lines)
        return start + "\n".join(indented) + "\n    SI_RETURN\n...\n"

    def label(self):
        self.blocks += 1
        return self.blocks

    def region(self, depth):
        known = len(self.values)
        for _ in range(self.random.randint(2, 5)):
            kind = self.random.choice(["code", "code", "loop", "if", "else"] if depth else ["code"])
            if kind == "code":
                for _ in range(self.random.randint(1, 5)):
                    self.random.choice([self.define, self.read, self.read, self.update, self.odd])()
                continue
            first, second, last = self.label(), self.label(), self.label()
            if kind != "loop":
                self.lines.append(f"S_CBRANCH_SCC1 %bb.{second}, implicit undef $scc")
            self.lines.append(f"bb.{first}:")
            self.region(depth - 1)
            if kind == "loop":
                self.lines.append(f"S_CBRANCH_SCC1 %bb.{first}, implicit undef $scc")
            self.lines += [f"S_BRANCH %bb.{last}"] * (kind == "else") + [f"bb.{second}:"]
            if kind == "else":
                self.region(depth - 1)
                self.lines.append(f"bb.{last}:")
        if depth < 3:
            del self.values[known:]

    def define(self):
        chance, name = self.random, f"%{self.count}"
        self.count += 1
        reg_class, size = chance.choice([*SCALAR.items(), *VECTOR.items()])
        is_scalar, dwords, how = reg_class in SCALAR, list(range(size)), chance.random()
        move = "S_MOV_B32 {}" if is_scalar else "V_MOV_B32_e32 {}, implicit $exec"
        if how < 0.3 and size == 1:
            self.lines.append(f"{name}:{reg_class} = {move.format(self.count)}")
        elif how < 0.2 and is_scalar:
            base = chance.choice(["%0", "undef %0"])
            note = f":: (dereferenceable invariant load (s{32 * size}), addrspace 4)"
            self.lines.append(
                f"{name}:{reg_class} = {LOADS[size]} {base}, {4 * self.count}, 0 {note}"
            )
        elif how < 0.55 and size > 1:
            dwords = sorted(chance.sample(dwords, chance.randint(1, size)))
            for dword in dwords:
                first = "undef " * (dword == dwords[0])
                self.lines.append(f"{first}{name}.sub{dword}:{reg_class} = {move.format(dword)}")
        else:
            self.lines.append(f"S_NOP 0, implicit-def {name}:{reg_class}")
        self.values.append((name, reg_class, dwords))

    def part(self, value):
        name, reg_class, dwords = value
        size = (SCALAR | VECTOR)[reg_class]
        width = self.random.choice([width for width in (1, 2, 4, 8) if width <= size])
        first = self.random.choice(dwords) // width * width
        return (
            name if width == size else f"{name}.{'_'.join(f'sub{first + n}' for n in range(width))}"
        )

    def read(self):
        parts = (
            self.part(self.random.choice(self.values)) for _ in range(self.random.randint(1, 2))
        )
        self.lines.append("S_NOP 0, " + ", ".join(f"implicit {part}" for part in parts))

    def update(self):
        name, reg_class, dwords = self.random.choice(self.values)
        part = f"{name}.sub{self.random.choice(dwords)}" if "32" not in reg_class else name
        if reg_class in SCALAR:
            self.lines.append(f"{part} = S_ADD_I32 {part}, 1, implicit-def dead $scc")
        else:
            self.lines.append(f"{part} = V_ADD_U32_e32 1, {part}, implicit $exec")

    def odd(self):
        """A copy, a use of a fixed register, or a call."""
        name, reg_class, dwords = self.random.choice(self.values)
        kind = self.random.choice(["copy", "fixed", "call"])
        if kind == "copy":
            self.lines.append(f"%{self.count}:{reg_class} = COPY {name}")
            self.values.append((f"%{self.count}", reg_class, dwords))
            self.count += 1
            return
        part = f"{name}.sub{self.random.choice(dwords)}" if "32" not in reg_class else name
        fixed = f"$sgpr{self.random.randint(4, 9)}" if reg_class in SCALAR else "$vgpr1"
        user = "S_NOP 0"
        if kind == "call" and self.has_calls:
            user = "dead $sgpr30_sgpr31 = SI_CALL undef %0, 0, csr_amdgpu"
        self.lines += [f"{fixed} = COPY {part}", f"{user}, implicit {fixed}"]
