// Work-items that cooperate: through LDS, atomics, and across lanes.

//@ 256 / 128: i4[256] -50..50, i4[256], i4[2]
kernel void prefix_sum(global const int *in, global int *out, global int *totals) {
  local int sums[2][128];
  uint id = get_local_id(0), side = 0;
  sums[0][id] = in[get_global_id(0)];
  for (uint reach = 1; reach < get_local_size(0); reach *= 2, side ^= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[side ^ 1][id] = sums[side][id] + (id >= reach ? sums[side][id - reach] : 0);
  }
  out[get_global_id(0)] = sums[side][id];
  if (id == 127) totals[get_group_id(0)] = sums[side][id];
}

//@ 128 / 128: u8[128] any
kernel void bitonic(global ulong *keys) {
  local ulong data[128];
  uint id = get_local_id(0);
  data[id] = keys[id];
  for (uint size = 2; size <= 128; size *= 2)
    for (uint gap = size / 2; gap; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint other = id ^ gap;
      if (other > id && (data[id] > data[other]) == !(id & size)) {
        ulong kept = data[id];
        data[id] = data[other], data[other] = kept;
      }
    }
  barrier(CLK_LOCAL_MEM_FENCE);
  keys[id] = data[id];
}

//@ 192 / 96: f4[500] -9..9, u4 500, f4[2], u4[2]
typedef struct { float value; uint index; } Best;
kernel void argmax(global const float *in, uint n, global float *values, global uint *indices) {
  local Best best[96];
  uint id = get_local_id(0);
  Best mine = {-INFINITY, 0};
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    if (in[i] > mine.value) mine = (Best){in[i], i};
  best[id] = mine;
  for (uint left = 96; left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint other = id + (left + 1) / 2;
    if (other < left && best[other].value > best[id].value) best[id] = best[other];
  }
  if (!id) values[get_group_id(0)] = best[0].value, indices[get_group_id(0)] = best[0].index;
}

//@ 256 / 128: i4[256] any, i4[10]
kernel void local_atomics(global const int *in, global int *out) {
  local int cell[8];
  local uint bits[2];
  uint id = get_local_id(0);
  if (id < 8) cell[id] = id == 4 ? -1 : 0;
  if (id < 2) bits[id] = 1u << 31;
  barrier(CLK_LOCAL_MEM_FENCE);
  int v = in[get_global_id(0)];
  atomic_add(cell, v), atomic_sub(cell + 1, v & 15), atomic_min(cell + 2, v), atomic_max(cell + 3, v);
  if (v & 1) atomic_and(cell + 4, v | 0x7f7f7f7f), atomic_xor(cell + 5, v), atomic_inc(cell + 6);
  atomic_or(cell + 7, 1 << (v & 7)), atomic_min(bits, (uint)v), atomic_max(bits + 1, (uint)v);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 10) atomic_xor(out + id, id < 8 ? cell[id] : (int)bits[id - 8]);
}

//@ 128 / 64: i8[128] any, i8[5], u8[128] 7
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
kernel void wide_atomics(global const long *in, global long *out, global ulong *own) {
  local long sum;
  uint i = get_global_id(0);
  if (!get_local_id(0)) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_add(&sum, in[i]), atom_min(out, in[i]), atom_max(out + 1, in[i]), atom_xor(out + 2, in[i]);
  ulong old = atom_cmpxchg(own + i, i % 3 ? 7ul : 8ul, (ulong)in[i]);
  atom_add(out + 3, (long)(old + atom_xchg(own + i, own[i] >> 1)));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (!get_local_id(0)) atom_sub(out + 4, sum);
}

//@ 64 / 64: u4[64] 0..100, f4[4]
kernel void float_sum_by_swapping(global const uint *in, global float *sums) {
  volatile global uint *cell = (volatile global uint *)sums + get_global_id(0) % 4;
  uint seen = *cell, old;
  do old = seen;
  while ((seen = atomic_cmpxchg(cell, old, as_uint(as_float(old) + in[get_global_id(0)]))) != old);
}

//@ 128 / 64: u4[128] 0..99, u4[1], u4[128]
kernel void take_tickets(global const uint *in, global uint *next, global uint *taken) {
  uint wanted = in[get_global_id(0)] % 3;
  if (wanted == 1) taken[atomic_inc(next) % 128] = 1;
}

//@ 128 / 64: u4[128] any, u4[512]
kernel void shuffles(global const uint *in, global uint4 *out) {
  EXCHANGES;
  uint v = in[get_global_id(0)], sum = v;
  sum += swizzle_xor(sum, 1);
  sum += swizzle_xor(sum, 2);
  sum += swizzle_xor(sum, 16);
  uint picked = from_lane(v, v >> 7);
  uint odd = votes(v & 1);
  out[get_global_id(0)] = (uint4)(sum, picked, odd, popcount(odd & ((1u << lane_id() % 32) - 1)));
}

//@ 64 / 64: u4[64] 0..9999, u4[192]
kernel void row_scan(global const uint *in, global uint *out) {
  EXCHANGES;
  uint i = get_global_id(0), v = in[i], sum = v;
  sum += row_shift_up(sum, 1, 0);
  sum += row_shift_up(sum, 2, 0);
  sum += row_shift_up(sum, 4, 0);
  sum += row_shift_up(sum, 8, 0);
  uint turned = row_rotate(v, 3), reversed = quad_reverse(v), shifted = row_shift_up(v, 5, sum);
  vstore3((uint3)(sum, max(turned, v) - reversed, shifted), i, out);
}

//@ 128 / 64: u4[256] any, u4[128] 0..3, u4[256]
kernel void scatter_by_descriptor(global const uint *in, global const uint *which, global uint *out) {
  uint i = get_global_id(0), total = 0;
  for (uint k = 0; k <= which[i]; k++) total += read_buffer(in + 64 * ((which[i] + k) % 4), 50, i % 64);
  write_buffer(out + 128 * (which[i] & 1), 120, i, total);
}
