defaults:
  header: "tracksRegLiveness: true"

forms with no tie:
  targets: gfx900 gfx1030
  decides: untie -untie copy-tied-source
  sample: 60
  code: |
    %v0 = <V_MOV_B32_e32 1000|COPY %v7|COPY %v7>
    %v1 = <V_MOV_B32_e32 2000|COPY %v8|COPY %v8>
    %v2 = <V_MOV_B32_e32 3000|COPY %v9|V_NOT_B32_e32 %v9>
    %v3 = V_MAC_F32_e32 <%v0|%v0|%s0|1234|2>, %v1, <||killed> %v2
    <|S_NOP 0, implicit %v1, implicit %v0>

other types:
  targets: gfx1030 gfx1100,+real-true16 gfx1100,-real-true16
  code: |
    %v0 = V_MOV_B32_e32 1000
    %v3 = <V_FMAC_F32_e32 %v0, %v1, %v2|V_FMAC_F32_e32 %s0, %v0, %v2|V_FMAC_F32_e64 1, %v0, 2, %v1, 0, %v2, 1, 2|V_FMAC_LEGACY_F32_e32 %v0, %v1, %v2>

half of a wide constant:
  targets: gfx1030
  not_like_llc: it takes all 64 bits for the literal
  code: |
    %vv0 = V_MOV_B64_PSEUDO 4629700418010611712
    %v3 = V_FMAC_F32_e32 <%v0, %vv0.sub1|%vv0.sub0, %v0>, %v2
    SI_RETURN implicit %v3

halves:
  targets: gfx1030
  code: "%v3 = <V_FMAC_F16_e32 %v0, %v1, %v2|V_FMAC_F16_e64 1, %v0, 0, %v1, 0, %v2>"

matrix instructions:
  targets: gfx90a
  code: |
    %x:areg_512_align2 = IMPLICIT_DEF
    %y:areg_512_align2 = V_MFMA_F32_16X16X1F32_mac_e64 %v0, %v1, <|killed> %x

wave matrix instructions:
  targets: gfx1100
  code: |
    %x:vreg_256 = IMPLICIT_DEF
    early-clobber %y:vreg_256 = V_WMMA_F32_16X16X16_F16_twoaddr_w32 8, %x, 8, %x, 8, %x

where a value arrives and leaves:
  targets: gfx906
  code: |
    liveins: v0, v1, v2
    %v0 = COPY v0
    %v2 = COPY killed v2
    <n=|%v4 = COPY killed %v2|v2 = V_MOV_B32_e32 0|%v4 = V_FMAC_F32_e32 %v0, %v0, killed %v2|%v4 = COPY %v2>
    %v3 = V_FMAC_F32_e32 %v0, %v0, killed <n:%v2|%v4|%v2|%v4|%v4>
    <v0 = COPY killed %v3|v2 = COPY killed %v3|%v5 = COPY killed %v3; v0 = COPY killed %v5|bb.1:; v0 = COPY killed %v3|v0 = COPY %v3>

ties and tuples:
  targets: gfx900
  decides: lower-reg-sequence lower-insert-subreg
  code: |
    %v3 = V_WRITELANE_B32 1, 2, <n=%v0|undef %v0|%vv9.sub1>
    %v4 = V_MOV_B32_dpp <n:killed %v1, killed %v1|%v1, %v0|%v1, %v1>, 1, 15, 15
    %vv0 = REG_SEQUENCE <killed %v3|undef %v3>, %subreg.sub0, <%v3|undef %v4|killed %v4>, %subreg.sub1
    %vv1 = INSERT_SUBREG <n:%vv0|undef %vv0|killed %vv0>, %v8, <n:%subreg.sub1|%subreg.sub0|3>

the class of a tied result:
  targets: gfx900
  fields: class isSSA
  code: |
    %x:sreg_32_xm0_xexec = S_MOV_B32 1
    %y:sreg_32 = S_ADDK_I32 <%x|%ss0.sub1>, 5
    S_ENDPGM 0, implicit %y

an undefined addend:
  targets: gfx906
  code: |
    %v3 = V_FMAC_F32_e32 %v0, %v1, undef %v2
    S_ENDPGM 0, implicit %v3

a constant that was not moved in:
  targets: gfx1030
  code: |
    %v0 = V_NOT_B32_e32 1000
    %v3 = V_FMAC_F32_e32 %v0, %v1, %v2
    S_ENDPGM 0, implicit %v3, implicit %v2

ties in a bundle:
  targets: gfx906
  code: |
    %v3 = V_NOT_B32_e32 %v0
    BUNDLE implicit-def %v4, implicit %v0, implicit %v3(tied-def 0), implicit $mode, implicit $exec {
    %v4 = V_FMAC_F32_e32 %v0, %v0, %v3
    <|S_NOP 0>
    }
    %v5 = V_WRITELANE_B32 1, 2, %v3
    S_ENDPGM 0, implicit %v4, implicit %v5

ties that must stay:
  targets: gfx900 gfx1030
  decides: copy-tied-source
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 4, alignment: 4 }]
  code: |
    %v0 = V_MOV_B32_e32 <%stack.0|%v8|1000>
    %v3 = <V_MAC_F32_e32 %stack.0, %v1, %v2|V_MAC_F32_e32 %v1, %v0, %v2|V_MAC_F32_e32 %v1, %v9, %v0|V_WRITELANE_B32 %s0, 1, %v2>
    S_NOP 0, implicit %v2, implicit %v0

halves on gfx11:
  targets: gfx1100,-real-true16
  decides: untie
  code: |
    %v3 = V_FMAC_F16_fake16_e64 0, %v0, 0, %v1, 0, %v2
    S_NOP 0, implicit %v2

a subregister index as a number:
  targets: gfx900
  code: "%vv1 = INSERT_SUBREG %vv0, %v0, <3|11>"

a source that dies takes the tie:
  targets: gfx908
  code: |
    %v2 = <V_MAC_F32_e32|V_DOT2C_F32_F16_e32> <|killed> %v0, <|killed> %v1, %v3
    S_NOP 0, implicit %v3, implicit %v2
