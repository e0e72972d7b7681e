defaults:
  targets: gfx600 gfx700 gfx803 gfx900,-xnack

an SGPR for memory:
  decides: memory_reads_fresh_sgpr
  code: |
    <s4 = V_READFIRSTLANE_B32 v0|s4 = S_MOV_B32 0|s20 = V_READFIRSTLANE_B32 v0>
    <|S_NOP 2|S_NOP 1; v9 = IMPLICIT_DEF; S_SLEEP 0>
    <v1 = BUFFER_LOAD_DWORD_OFFSET s[8:11], s4|s9 = S_LOAD_DWORD_IMM s[4:5]|s9 = S_BUFFER_LOAD_DWORD_IMM s[4:7]>

the data of a wide store:
  targets: gfx600 gfx700 gfx900,-xnack
  decides: overwrites_store_data
  code: |
    BUFFER_STORE_<n=DWORDX2|DWORDX3|DWORDX4>_OFFSET <n:v[0:1]|v[0:2]|v[0:3]>, s[0:3], <0|s4>
    <v1 = V_MOV_B32_e32 0|v4 = V_MOV_B32_e32 v0|s5 = S_MOV_B32 0, implicit-def v0|v5 = V_MOV_B32_e32 0, implicit-def v0|INLINEASM &"", 1, 10, implicit-def v0>

other accesses with wide data:
  targets: gfx700
  code: |
    <FLAT_STORE_DWORDX4 v[4:5], v[0:3]|TBUFFER_STORE_FORMAT_XYZW_OFFSET v[0:3], s[0:3], 0|v[0:3] = BUFFER_LOAD_DWORDX4_OFFSET s[0:3], 0|DS_WRITE_B128 v4, v[0:3]>
    <|S_NOP 0|INLINEASM &"", 1>
    v1 = V_MOV_B32_e32 0

lanes and vcc:
  targets: gfx803
  decides: crosses_lanes division_reads_vcc
  code: |
    <v0 = V_MOV_B32_e32 0|$vcc = V_CMP_EQ_U32_e64 v5, v6|V_CMPX_EQ_U32_e32 v5, v6|$exec = S_MOV_B64 0|$vcc = S_MOV_B64 0>
    <|S_NOP 0>
    <v1 = V_MOV_B32_dpp v1, v0, 1, 15, 15|s0 = V_READLANE_B32 v2, $vcc_lo|v2 = V_WRITELANE_B32 0, $vcc_hi, v2|s0 = V_READLANE_B32 v0, 3|v3 = V_DIV_FMAS_F32_e64 0, v4, 0, v4, 0, v4>

hardware registers:
  targets: gfx600 gfx700 gfx803 gfx900
  decides: touches_hardware_register
  code: |
    <S_SETREG_B32 s0, 3|S_SETREG_IMM32_B32 1, 67|S_SETREG_B32 s0, 2|S_SETREG_B32 s0, 35|s2 = S_GETREG_B32 3>
    <s1 = S_GETREG_B32 131|S_SETREG_B32 s0, 3|S_RFE_B64 s[2:3]>

m0:
  targets: gfx700 gfx803 gfx900
  decides: reads_fresh_m0
  code: |
    <$m0 = S_MOV_B32 0|$m0 = S_MOV_B32 0; S_NOP 0|s7 = S_MOV_B32 0>
    <S_SENDMSG 1|S_TTRACEDATA|DS_GWS_INIT v0, 0 :: (store (s32))|DS_WRITE_B32 v0, v1, 0, 1|DS_WRITE_B32 v0, v1|s1 = S_MOVRELS_B32 s0, implicit s[0:3]|v0 = V_INTERP_P1_F32 v1|BUFFER_LOAD_DWORD_LDS_OFFSET s[0:3], 0|v0 = V_MOV_B32_e32 $lds_direct, implicit $m0|v0 = BUFFER_LOAD_DWORD_OFFSET s[0:3], 0>

the nearest cause on any path:
  targets: gfx900,-xnack
  code: |
    s4 = V_READFIRSTLANE_B32 v0
    <|S_NOP 0|S_NOP 3>
    S_CBRANCH_SCC1 %bb.2
    bb.1:
    <|S_NOP 1|s4 = V_READFIRSTLANE_B32 v0; S_NOP 0>
    bb.2:
    v1 = BUFFER_LOAD_DWORD_OFFSET s[8:11], s4
    <|s4 = V_READFIRSTLANE_B32 v0>
    S_CBRANCH_SCC1 %bb.2
    bb.3:

clauses that may be replayed:
  targets: gfx801,+xnack gfx900,+xnack
  decides: replayed_clause
  code: <*150>
  palette: |
    s<0|4|5|6|7|8|9|10|11> = S_LOAD_DWORD_IMM s[<0:1|2:3>]
    s<12|13|14> = S_LOAD_DWORD_IMM s[2:3]; 3* s15 = S_LOAD_DWORD_IMM s[2:3]
    v<0|4|5|6|7|8> = FLAT_LOAD_DWORD v[<0:1|2:3>]
    FLAT_STORE_DWORD v[0:1], v9
    <S_NOP 0|v9 = IMPLICIT_DEF|v9 = IMPLICIT_DEF|INLINEASM &"", 1>

a clause is followed only so far back:
  targets: gfx900,+xnack
  code: |
    s4 = S_LOAD_DWORD_IMM s[0:1]
    <3|4|5>* s5 = S_LOAD_DWORD_IMM s[2:3]
    s0 = S_LOAD_DWORD_IMM s[2:3]

a shift that gfx90a reads rightly:
  targets: gfx90a,-xnack
  code: <v[0:1] = V_LSHLREV_B64_e64 v6, v[2:3]|v[0:1] = V_LSHRREV_B64_e64 v7, v[8:9]|v[0:1] = V_ASHRREV_I64_e64 s7, v[2:3]|v0 = V_LSHLREV_B32_e64 v7, v2>

long waits of the matrix unit:
  targets: gfx908 gfx90a,-xnack
  code: |
    $agpr0_agpr1_agpr2_agpr3_agpr4_agpr5_agpr6_agpr7_agpr8_agpr9_agpr10_agpr11_agpr12_agpr13_agpr14_agpr15 = V_MFMA_F32_32X32X2F32_e64 v0, v1, 0
    <|S_NOP 1|S_NOP 2>
    v2 = V_ACCVGPR_READ_B32_e64 a0

vector clauses from gfx10 on:
  targets: gfx1010,+xnack
  code: |
    <v0 = FLAT_LOAD_DWORD v[0:1]; v4 = FLAT_LOAD_DWORD v[0:1]|s0 = S_LOAD_DWORD_IMM s[0:1]; s4 = S_LOAD_DWORD_IMM s[0:1]>

an export on a processor that needs no priority:
  targets: gfx1100
  code: EXP 0, v0, v0, v0, v0
