"""Solutions for the lesson on writing and launching a kernel."""

count_waves = 6
find_the_lane = 3, 8


def size_the_grid(n: int, local_size: int) -> int:
    return (n + local_size - 1) // local_size * local_size


every_lane_busy = """
kernel void roots(global float *x) {
  uint i = 3 * get_global_id(0);
  x[i] = sqrt(x[i]);
}
"""
