// What the test kernels use beyond OpenCL C, once for AMDGPU and once for the reference.
#pragma OPENCL FP_CONTRACT OFF
#ifdef __AMDGCN__

typedef half f16;
#define VGPR_CAP(n) __attribute__((amdgpu_num_vgpr(n)))
#define SGPR_CAP(n) __attribute__((amdgpu_num_sgpr(n)))

// Word i of a buffer of n words, or 0 past its end. A p that differs by lane needs a waterfall loop.
#if defined(__GFX9__)
#define BUFFER_FORMAT 0x20000
#elif defined(__GFX12__) && !defined(__gfx1200__) && !defined(__gfx1201__)
#define BUFFER_FORMAT 0
#else
#define BUFFER_FORMAT 0x31014000
#endif
#define BUFFER(p, n) __builtin_amdgcn_make_buffer_rsrc((void *)(p), 0, (n) * 4, BUFFER_FORMAT)
#define read_buffer(p, n, i) __builtin_amdgcn_raw_buffer_load_b32(BUFFER(p, n), (i) * 4, 0, 0)
#define write_buffer(p, n, i, x) __builtin_amdgcn_raw_buffer_store_b32(x, BUFFER(p, n), (i) * 4, 0, 0)

// Exchanges among 32 neighbours, so that both wave sizes agree. Every work-item must take part.
#define EXCHANGES
#define lane_id() __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define from_lane(x, lane) ((uint)__builtin_amdgcn_ds_bpermute(4 * (lane_id() & 32 | (lane) & 31), x))
#define swizzle_xor(x, mask) ((uint)__builtin_amdgcn_ds_swizzle(x, (mask) << 10 | 31))
#define row_shift_up(x, by, old) ((uint)__builtin_amdgcn_update_dpp((uint)(old), (uint)(x), 0x110 + by, 15, 15, 0))
#define row_rotate(x, by) ((uint)__builtin_amdgcn_update_dpp(0u, (uint)(x), 0x120 + by, 15, 15, 1))
#define quad_reverse(x) ((uint)__builtin_amdgcn_update_dpp(0u, (uint)(x), 0x1b, 15, 15, 1))
#define votes(test) ((uint)(__builtin_amdgcn_ballot_w64(test) >> (lane_id() & 32)))

#else

typedef _Float16 f16;
#define VGPR_CAP(n)
#define SGPR_CAP(n)
#define read_buffer(p, n, i) ((uint)(i) < (n) ? (p)[i] : 0u)
#define write_buffer(p, n, i, x) ((uint)(i) < (n) ? (p)[i] = (x) : 0u)

#define EXCHANGES local uint exchanged[256]
#define lane_id() ((uint)get_local_id(0))
static void publish(local uint *exchanged, uint x) {
  barrier(CLK_LOCAL_MEM_FENCE);
  exchanged[lane_id()] = x;
  barrier(CLK_LOCAL_MEM_FENCE);
}
static uint gather_votes(local uint *exchanged) {
  uint mask = 0;
  for (uint lane = 0; lane < 32; lane++) mask |= exchanged[lane_id() & ~31u | lane] << lane;
  return mask;
}
#define from_lane(x, lane) (publish(exchanged, x), exchanged[lane_id() & ~31u | (lane) & 31])
#define swizzle_xor(x, mask) from_lane(x, lane_id() ^ (mask))
#define row_shift_up(x, by, old) \
  (publish(exchanged, x), lane_id() % 16 < by ? (old) : exchanged[lane_id() - by])
#define row_rotate(x, by) from_lane(x, lane_id() & 16 | lane_id() - by & 15)
#define quad_reverse(x) from_lane(x, lane_id() ^ 3)
#define votes(test) (publish(exchanged, (test) != 0), gather_votes(exchanged))

#endif
