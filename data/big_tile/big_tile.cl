// Reverses each run of 4,096 numbers, by way of 16 KiB of LDS.
__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void big_tile(global int *numbers) {
  local int tile[4096];
  global int *mine = numbers + 4096 * get_group_id(0);
#pragma nounroll
  for (uint i = get_local_id(0); i < 4096; i += 256)
    tile[i] = mine[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (uint i = get_local_id(0); i < 4096; i += 256)
    mine[i] = tile[4095 - i];
}
