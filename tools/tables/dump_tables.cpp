// Prints what LLVM knows about the AMDGPU target as JSON. generate.py builds and runs this.
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using json::Array;
using json::Object;

// The back end's headers are not installed, so its entry points are declared here.
#define OPCODE_MAPS(X)                                                                    \
  X(VOPe32) X(VOPe64) X(SDWAOp) X(BasicFromSDWAOp) X(DPPOp32) X(DPPOp64) X(CommuteRev)    \
  X(CommuteOrig) X(Addr64Inst) X(IfAddr64Inst) X(SOPKOp) X(GlobalSaddrOp) X(GlobalVaddrOp) \
  X(VCMPXNoSDstOp) X(VCMPXOpFromVCMP) X(FlatScratchInstSTfromSS) X(FlatScratchInstSSfromSV) \
  X(FlatScratchInstSVfromSS) X(FlatScratchInstSVfromSVS) X(MFMAEarlyClobberOp)
namespace llvm {
namespace AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t opcode, int16_t index);
#define DECLARE(name) int get##name(uint16_t);
OPCODE_MAPS(DECLARE)
} // namespace AMDGPU
struct SIInstrInfo {
  int pseudoToMCOpcode(int) const;
};
} // namespace llvm
extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUTarget();

static Array names(const TargetRegisterInfo &tri, ArrayRef<MCPhysReg> registers) {
  Array out;
  for (MCPhysReg reg : registers) out.push_back(tri.getName(reg));
  return out;
}

static Array opcodes(const TargetInstrInfo &tii, const TargetRegisterInfo &tri) {
  Array out;
  for (unsigned opcode = 0; opcode < tii.getNumOpcodes(); ++opcode) {
    const MCInstrDesc &desc = tii.get(opcode);
    Array operands;
    for (auto [index, info] : enumerate(desc.operands()))
      operands.push_back(Array{int(AMDGPU::getOperandIdxName(opcode, index)), info.OperandType,
                               info.RegClass, info.isLookupRegClassByHwMode(),
                               desc.getOperandConstraint(index, MCOI::TIED_TO),
                               desc.getOperandConstraint(index, MCOI::EARLY_CLOBBER) != -1});
    Object related;
#define RELATE(name)                                             \
  if (int other = AMDGPU::get##name(opcode); uint16_t(other) != 0xffff) \
    related[#name] = tii.getName(other);
    OPCODE_MAPS(RELATE)
    out.push_back(Object{{"name", tii.getName(opcode)}, {"defs", desc.getNumDefs()},
                         {"size", desc.getSize()}, {"flags", desc.getFlags()},
                         {"target_flags", desc.TSFlags}, {"operands", std::move(operands)},
                         {"implicit_defs", names(tri, desc.implicit_defs())},
                         {"implicit_uses", names(tri, desc.implicit_uses())},
                         {"related", std::move(related)}});
  }
  return out;
}

static Object registers(const TargetRegisterInfo &tri) {
  Object out;
  for (unsigned reg = 1; reg < tri.getNumRegs(); ++reg) {
    Object parts;
    for (MCSubRegIndexIterator it(reg, &tri); it.isValid(); ++it)
      if (tri.getSubRegIdxSize(it.getSubRegIndex()) <= 32)
        parts[tri.getSubRegIndexName(it.getSubRegIndex())] = tri.getName(it.getSubReg());
    const TargetRegisterClass *base = tri.getPhysRegBaseClass(reg);
    out[tri.getName(reg)] = Object{{"number", reg}, {"parts", std::move(parts)},
                                   {"constant", tri.isConstant(reg)},
                                   {"base_class", base ? int(base->getID()) : -1}};
  }
  return out;
}

static Array classes(const TargetRegisterInfo &tri, const MachineFunction &function) {
  auto id = [](const TargetRegisterClass *rc) { return rc ? int(rc->getID()) : -1; };
  Array out;
  for (const TargetRegisterClass *rc : tri.regclasses()) {
    Array subclasses, with_subreg, of_subreg, projections;
    for (const TargetRegisterClass *other : tri.regclasses())
      if (rc->hasSubClassEq(other)) subclasses.push_back(other->getID());
    for (unsigned index = 1; index < tri.getNumSubRegIndices(); ++index) {
      with_subreg.push_back(id(tri.getSubClassWithSubReg(rc, index)));
      of_subreg.push_back(id(tri.getSubRegisterClass(rc, index)));
    }
    for (SuperRegClassIterator it(rc, &tri); it.isValid(); ++it) {
      Array wider;
      for (BitMaskClassIterator bit(it.getMask(), tri); bit.isValid(); ++bit)
        wider.push_back(bit.getID());
      projections.push_back(Array{it.getSubReg() - 1, std::move(wider)});
    }
    out.push_back(Object{
        {"name", tri.getRegClassName(rc)}, {"bits", tri.getRegSizeInBits(*rc).getFixedValue()},
        {"allocatable", rc->isAllocatable()}, {"priority", rc->AllocationPriority},
        {"global_priority", rc->GlobalPriority}, {"copy_cost", int(rc->getCopyCost())},
        {"flags", rc->TSFlags}, {"lane_mask", rc->LaneMask.getAsInteger()},
        {"members", names(tri, rc->getRawAllocationOrder(function))},
        {"subclasses", std::move(subclasses)}, {"with_subreg", std::move(with_subreg)},
        {"of_subreg", std::move(of_subreg)}, {"projections", std::move(projections)}});
  }
  return out;
}

static Array subregisters(const TargetRegisterInfo &tri) {
  Array out;
  for (unsigned index = 1; index < tri.getNumSubRegIndices(); ++index)
    out.push_back(Array{tri.getSubRegIndexName(index), tri.getSubRegIdxOffset(index),
                        tri.getSubRegIdxSize(index),
                        tri.getSubRegIndexLaneMask(index).getAsInteger()});
  return out;
}

static Object register_masks(const TargetRegisterInfo &tri) {
  Object out;
  for (auto [name, mask] : zip(tri.getRegMaskNames(), tri.getRegMasks())) {
    Array preserved;
    for (unsigned reg = 1; reg < tri.getNumRegs(); ++reg)
      if (!MachineOperand::clobbersPhysReg(mask, reg)) preserved.push_back(tri.getName(reg));
    out[name] = std::move(preserved);
  }
  return out;
}

static Object features(const MCSubtargetInfo &sti) {
  Object out;
  for (const SubtargetFeatureKV &feature : sti.getAllProcessorFeatures()) {
    Array implied;
    for (const SubtargetFeatureKV &other : sti.getAllProcessorFeatures())
      if (feature.Implies.getAsBitset().test(other.Value)) implied.push_back(other.Key);
    out[feature.Key] = std::move(implied);
  }
  return out;
}

// The class that each operand of a mode-dependent kind takes on this subtarget.
static Object classes_by_mode(const TargetInstrInfo &tii) {
  Object out;
  for (unsigned opcode = 0; opcode < tii.getNumOpcodes(); ++opcode)
    for (const MCOperandInfo &info : tii.get(opcode).operands())
      if (info.isLookupRegClassByHwMode())
        out[std::to_string(info.RegClass)] = tii.getOpRegClassID(info);
  return out;
}

// The assembly mnemonic of each pseudo opcode that this subtarget can encode.
static Object mnemonics(const TargetInstrInfo &tii, MCInstPrinter &printer) {
  Object out;
  for (unsigned opcode = 0; opcode < tii.getNumOpcodes(); ++opcode) {
    if (!tii.get(opcode).isPseudo()) continue;
    int real = reinterpret_cast<const SIInstrInfo &>(tii).pseudoToMCOpcode(opcode);
    if (real == -1) continue;
    MCInst inst;
    inst.setOpcode(real);
    const char *text = printer.getMnemonic(inst).first;
    out[tii.getName(opcode)] = StringRef(text ? text : "").trim().str();
  }
  return out;
}

int main() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUTarget();
  Triple triple("amdgcn--");
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple, error);
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(triple, "", "", {}, {}));
  std::unique_ptr<MCInstPrinter> printer(target->createMCInstPrinter(
      triple, 0, *machine->getMCAsmInfo(), *machine->getMCInstrInfo(), *machine->getMCRegisterInfo()));
  LLVMContext context;
  Module module("", context);
  module.setDataLayout(machine->createDataLayout());
  auto function_for = [&](StringRef cpu, StringRef attributes) {
    auto *type = FunctionType::get(Type::getVoidTy(context), false);
    Function *function = Function::Create(type, Function::ExternalLinkage, "", module);
    function->addFnAttr("target-cpu", cpu);
    function->addFnAttr("target-features", attributes);
    return function;
  };

  Object processors;
  for (const auto &cpu : machine->getMCSubtargetInfo()->getAllProcessorDescriptions()) {
    const TargetSubtargetInfo &sti = *machine->getSubtargetImpl(*function_for(cpu.Key, ""));
    Array enabled;
    for (const SubtargetFeatureKV &feature : sti.getEnabledProcessorFeatures())
      enabled.push_back(feature.Key);
    Object modes;
    for (std::string size : {"32", "64"}) {
      Function *function = function_for(cpu.Key, "+wavefrontsize" + size);
      modes[size] = classes_by_mode(*machine->getSubtargetImpl(*function)->getInstrInfo());
    }
    processors[cpu.Key] = Object{{"features", std::move(enabled)}, {"modes", std::move(modes)},
                                 {"mnemonics", mnemonics(*sti.getInstrInfo(), *printer)}};
  }

  MachineModuleInfo info(machine.get());
  MachineFunction &function = info.getOrCreateMachineFunction(*function_for("gfx900", ""));
  const TargetSubtargetInfo &sti = function.getSubtarget();
  const TargetRegisterInfo &tri = *sti.getRegisterInfo();
  Array operand_flags;
  for (auto [value, name] : sti.getInstrInfo()->getSerializableDirectMachineOperandTargetFlags())
    operand_flags.push_back(name);
  outs() << json::Value(Object{
      {"version", LLVM_VERSION_STRING}, {"opcodes", opcodes(*sti.getInstrInfo(), tri)},
      {"registers", registers(tri)}, {"classes", classes(tri, function)},
      {"subregisters", subregisters(tri)}, {"register_masks", register_masks(tri)},
      {"features", features(sti)}, {"processors", std::move(processors)},
      {"operand_flags", std::move(operand_flags)}});
}
