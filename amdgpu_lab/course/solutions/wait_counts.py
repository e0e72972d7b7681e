"""Solutions for the lesson on wait counts."""

predict_count = 2

place_the_waits = """
  global_load_dword v4, v[0:1], off
  global_load_dword v5, v[0:1], off offset:4
  global_load_dword v6, v[0:1], off offset:8
  global_load_dword v7, v[0:1], off offset:12
  s_waitcnt vmcnt(2)
  v_add_u32 v8, v4, v5
  s_waitcnt vmcnt(1)
  v_add_u32 v8, v8, v6
  s_waitcnt vmcnt(0)
  v_add_u32 v8, v8, v7
"""

overlap_the_loads = """
  global_load_dword v8, v[0:1], off
  global_load_dword v4, v[0:1], off offset:4
  global_load_dword v5, v[0:1], off offset:8
  s_waitcnt vmcnt(1)
  v_add_u32 v8, v8, v4
  s_waitcnt vmcnt(0)
  v_add_u32 v8, v8, v5
"""
