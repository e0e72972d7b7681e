kernel void mirror(global int *data, uint waiting) {
  local int board[128];
  uint i = get_local_id(0);
  board[i] = data[i];
  if (i < waiting)
    barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = board[127 - i];
}
