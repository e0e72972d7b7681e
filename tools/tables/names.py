"""Names for the numbers in LLVM's tables, whose enums are in headers that Debian does not ship.

Each list was read off instructions whose operands and properties are known. The numbering belongs
to LLVM 22: check it again before generating from another release.
"""


def _words(text: str) -> list[str]:
    return ["" if word == "-" else word for word in text.split()]


OPERANDS = _words("""
    vdst src0 vdata vaddr srsrc soffset offset cpol vdata_in swz
    saddr addr data0 gds addr_in data1 waitvdst waitvsrc attr attrchan
    offset0 offset1 vdst_in tgt src1 src2 src3 vm compr en
    src0_modifiers clamp omod op_sel round dst callee mask fpdiff exec
    numvgprs fbexec fbcallee src idx val data orig_exec sdst simm16
    sdata sbase sdst_in imm format vaddr0 vaddr1 vaddr2 vaddr3 r128
    old dpp_ctrl row_mask bank_mask bound_ctrl src1_modifiers dst_sel dst_unused src0_sel src1_sel
    src2_modifiers bitop3 byte_sel scale_sel op_sel_hi neg_lo neg_hi waitexp high cbsz
    blgp abid scale_src0 scale_src1 src0_out fi vdst1 srcTiedDef index_key_16bit matrix_a_reuse
    matrix_b_reuse index_key_8bit index_key_32bit matrix_a_fmt matrix_b_fmt matrix_a_scale
    matrix_b_scale matrix_a_scale_fmt matrix_b_scale_fmt rsrc
    dmask dim a16 tfe unorm lwe da vaddr4 vaddr5 vaddr6
    vaddr7 vaddr8 vaddr9 vaddr10 vaddr11 ray_origin_out ray_dir_out ssamp d16 samp
    dpp8 vdstX vdstY src0X_modifiers src0X vsrc1X_modifiers vsrc1X src0Y_modifiers src0Y
    vsrc1Y_modifiers vsrc1Y vsrc2Y src2Y vsrc2Y_modifiers vsrc2X src2X immX vsrc2X_modifiers -
""")

# What an operand accepts, and the type that a constant in it is read as.
OPERAND_TYPES = _words("""
    any immediate register memory block - generic:0 generic:1 generic:2 generic:3 generic:4
    generic:5 immediate
    source:i32 source:i64 source:i16 source:f32 source:f64 source:bf16 source:f16 source:v2bf16
    source:v2f16 source:splat_f16 source:v2i16 source:literal_v2f16 source:v2i32 source:v2f32
    inline:i16 inline:i32 inline:i64 inline:bf16 inline:f16 inline:f32 inline:f64 inline:v2i16
    inline:v2bf16 inline:v2f16 barrier_id:i32 literal:i32 literal:f16 literal:f64
    inline:i32 inline:f32 inline:f64 inline:av64 modifiers register
""")

# Bits of MCInstrDesc::Flags.
FLAGS = _words("""
    is_generic is_variadic - is_pseudo is_meta is_return - is_call is_barrier is_terminator
    is_branch is_indirect_branch is_compare is_move_immediate is_move_register - is_select - -
    may_load may_store may_raise_fp_exception - is_not_duplicable has_side_effects is_commutable
    is_convertible_to_three_address uses_custom_inserter has_post_isel_hook is_rematerializable
    is_as_cheap_as_a_move has_extra_source_constraints has_extra_def_constraints - - -
    is_convergent is_add is_trap
""")

# Bits of MCInstrDesc::TSFlags.
TARGET_FLAGS = _words("""
    is_salu is_valu is_sop1 is_sop2 is_sopc is_sopk is_sopp is_vop1 is_vop2 is_vopc
    is_vop3 - is_vop3p is_vintrp is_sdwa is_dpp is_transcendental is_mubuf is_mtbuf is_smem
    is_mimg is_vimage is_vsample is_export is_flat is_ds is_spill - is_ldsdir is_vinterp
    is_vopd3 - counts_vm counts_exp counts_lgkm needs_wqm disables_wqm is_gather4 counts_tensor
    is_scalar_store has_fixed_size counts_async has_op_sel may_be_atomic - has_float_clamp
    has_integer_clamp clamps_low clamps_high is_packed
    is_d16_buffer is_global uses_f64_rounding is_float_atomic is_mai is_dot is_scratch
    is_atomic_without_return is_atomic_with_return is_wmma
    tied_source_is_unread is_never_uniform is_gws is_swmmac
""")

# LLVM's maps from one opcode to another.
RELATIONS = {
    "VOPe32": "e32",
    "VOPe64": "e64",
    "SDWAOp": "sdwa",
    "BasicFromSDWAOp": "without_sdwa",
    "DPPOp32": "dpp",
    "DPPOp64": "e64_dpp",
    "CommuteRev": "commuted_rev",
    "CommuteOrig": "commuted_orig",
    "Addr64Inst": "addr64",
    "IfAddr64Inst": "if_addr64",
    "SOPKOp": "sopk",
    "GlobalSaddrOp": "saddr",
    "GlobalVaddrOp": "vaddr",
    "VCMPXNoSDstOp": "no_sdst",
    "VCMPXOpFromVCMP": "cmpx",
    "FlatScratchInstSTfromSS": "st_from_ss",
    "FlatScratchInstSSfromSV": "ss_from_sv",
    "FlatScratchInstSVfromSS": "sv_from_ss",
    "FlatScratchInstSVfromSVS": "sv_from_svs",
    "MFMAEarlyClobberOp": "early_clobber",
}
