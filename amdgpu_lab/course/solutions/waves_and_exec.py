"""Solutions for the lesson on waves and the exec mask."""

predict_mask = 0b0100_1001


def arrange(numbers: list[int]) -> list[int]:
    return sorted(numbers)


write_an_if = """
  v_cmp_gt_i32 vcc, 0, v0
  s_and_saveexec_b64 s[4:5], vcc
  v_sub_u32 v0, 0, v0
  s_or_b64 exec, exec, s[4:5]
"""
