"""Solutions for the lesson on -O0 code."""

who_called_for_it = "regallocfast"

accesses_per_iteration = 9

spill_an_sgpr = """
  v_writelane_b32 v8, s4, 5
  s_or_saveexec_b64 s[16:17], -1
  buffer_store_dword v8, off, s[0:3], s32
  s_mov_b64 exec, s[16:17]
"""
