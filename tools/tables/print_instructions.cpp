// Asks LLVM's own assembly printer how instructions look. syntax.py builds and runs this.
//
// Usage: print_instructions CPU. Each line of input gets one line of output:
//   ? PSEUDO             the opcode that encodes it on this processor
//   OPCODE OPERAND...    the assembly text; an operand is a register's name or a number
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include <iostream>

using namespace llvm;

namespace llvm {
struct SIInstrInfo {
  int pseudoToMCOpcode(int) const;
};
} // namespace llvm
extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUTarget();

int main(int, char **argv) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUTarget();
  Triple triple("amdgcn--");
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(triple, argv[1], "", {}, {}));
  std::unique_ptr<MCInstPrinter> printer(target->createMCInstPrinter(
      triple, 0, *machine->getMCAsmInfo(), *machine->getMCInstrInfo(), *machine->getMCRegisterInfo()));
  LLVMContext context;
  Module module("", context);
  auto *type = FunctionType::get(Type::getVoidTy(context), false);
  Function *function = Function::Create(type, Function::ExternalLinkage, "", module);
  const TargetSubtargetInfo &sti = *machine->getSubtargetImpl(*function);
  const TargetInstrInfo &tii = *sti.getInstrInfo();

  StringMap<unsigned> opcodes, registers;
  for (unsigned opcode = 0; opcode < tii.getNumOpcodes(); ++opcode)
    opcodes[tii.getName(opcode)] = opcode;
  for (unsigned reg = 1; reg < sti.getRegisterInfo()->getNumRegs(); ++reg)
    registers[StringRef(sti.getRegisterInfo()->getName(reg)).lower()] = reg;

  for (std::string line; std::getline(std::cin, line); (outs() << '\n').flush()) {
    SmallVector<StringRef> words;
    StringRef(line).split(words, ' ');
    if (words[0] == "?") {
      auto &info = reinterpret_cast<const SIInstrInfo &>(tii);
      outs() << tii.getName(info.pseudoToMCOpcode(opcodes[words[1]]));
      continue;
    }
    MCInst inst;
    inst.setOpcode(opcodes[words[0]]);
    for (StringRef word : drop_begin(words)) {
      int64_t value;
      bool is_register = word.getAsInteger(0, value);
      inst.addOperand(is_register ? MCOperand::createReg(registers[word])
                                  : MCOperand::createImm(value));
    }
    printer->printInst(&inst, 0, "", sti, outs());
  }
}
