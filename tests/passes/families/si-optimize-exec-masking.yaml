defaults:
  targets: gfx900

each operation:
  decides: form-saveexec -form-saveexec
  code: |
    s[0:1] = COPY $exec
    s[2:3] = S_<AND|OR|XOR|NAND|NOR|XNOR>_B64 <s[0:1]|s[8:9]>, $vcc, implicit-def dead $scc
    $exec = S_MOV_B64_term killed s[2:3]

a constant condition:
  not_like_llc: it takes the constant for a register
  code: |
    s[0:1] = COPY $exec
    s[2:3] = S_<AND|OR|XOR|NAND|NOR|XNOR>_B64 <s[0:1], 5|5, s[0:1]>
    $exec = S_MOV_B64 killed s[2:3]
    SI_RETURN implicit s[0:1]

the saved exec as the second source:
  code: |
    s[0:1] = COPY $exec
    s[2:3] = S_<AND|ANDN2|ORN2>_B64 $vcc, s[0:1], implicit-def dead $scc
    $exec = S_MOV_B64_term killed s[2:3]

how far it looks:
  code: |
    s[0:1] = COPY $exec
    <0|23|24>* S_NOP 0
    s[2:3] = S_AND_B64 s[0:1], $vcc, implicit-def dead $scc
    $exec = S_MOV_B64_term killed s[2:3]
    <0|4|5>* s[6:7] = S_MOV_B64_term 0

exec is written directly:
  decides: write-exec-directly
  code: |
    s[<2:3|4:5>] = S_<AND|LSHL>_B64 <$exec|$vcc>, 1
    $exec = S_MOV_B64_term <killed|> s[2:3]

entering an else:
  decides: fuse-or-xor -fuse-or-xor
  code: |
    s[0:1] = S_<OR|AND>_SAVEEXEC_B64 <s[4:5]|-1>
    $exec = S_XOR_B64 <$exec, s[0:1]|s[0:1], $exec|$exec, s[4:5]>
    <0|9|10>* S_NOP 0

compares that write exec:
  targets: gfx1010 gfx1030
  decides: form-cmpx -form-cmpx !mask-dies !sources-unchanged
  code: |
    <r=$vcc_lo|s4> = V_CMP_<k=LT_U32_e64 s8, killed v0|CLASS_F32_e64 0, v0, v1>
    <|19* S_NOP 0|20* S_NOP 0|v0 = V_MOV_B32_e32 0|s8 = S_MOV_B32 0|s9 = S_MOV_B32 s4|v5 = V_MOV_B32_e32 killed s8>
    s0 = S_AND_SAVEEXEC_B32 <r>

a reserved register as the mask:
  targets: gfx1030
  code: |
    <r=s4|$ttmp4> = V_CMP_LT_U32_e64 s8, v0
    s0 = S_AND_SAVEEXEC_B32 <r>

terminators of either wave size:
  targets: gfx1030 gfx1030,+wavefrontsize64
  code: |
    s[4:5] = S_<n=AND|OR|XOR|ANDN2>_B64_term s[4:5], s[6:7]
    s8 = S_<n>_B32_term s8, s9
    s9 = S_MOV_B32_term 0

a mask that is written again:
  targets: gfx1030
  header: "tracksRegLiveness: true"
  code: |
    liveins: s8, v0
    s4 = V_CMP_LT_U32_e64 s8, v0
    <17|18|19|20|21>* S_NOP 0
    s0 = S_AND_SAVEEXEC_B32 s4
    <|s4 = S_MOV_B32 0; S_NOP 0, implicit s4|s5 = S_MOV_B32 0>
    bb.1:
    liveins: s0

other work on the way, and optnone:
  decides: form-saveexec
  signature: void @f() <|noinline optnone>
  code: |
    s[0:1] = COPY $exec
    s[2:3] = S_AND_B64 s[0:1], $vcc, implicit-def dead $scc
    <S_NOP 0|s5 = S_MOV_B32 s4>
    $exec = S_MOV_B64_term killed s[2:3]

half of the mask is read on the way, or exec is written:
  not_like_llc: it forms the saveexec all the same
  code: |
    s[0:1] = COPY $exec
    s[2:3] = S_AND_B64 s[0:1], $vcc, implicit-def dead $scc
    <s5 = S_MOV_B32 s3|s5 = S_MOV_B32 s2|$exec = S_MOV_B64 0; s5 = S_MOV_B32 1>
    $exec = S_MOV_B64_term killed s[2:3]
    bb.1:
    SI_RETURN implicit s5, implicit s[0:1]
