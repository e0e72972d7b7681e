// Hashes, number theory and bit tricks.

//@ 64 / 64: u4[1024] any, u4[256]
kernel void chacha_rounds(global const uint4 *in, global uint4 *out) {
  global const uint4 *state = in + 4 * get_global_id(0);
  uint4 a = state[0], b = state[1], c = state[2], d = state[3];
  for (int round = 0; round < 4; round++) {
    a += b, d = rotate(d ^ a, (uint4)16), c += d, b = rotate(b ^ c, (uint4)12);
    a += b, d = rotate(d ^ a, (uint4)8), c += d, b = rotate(b ^ c, (uint4)7);
    b = b.yzwx, c = c.zwxy, d = d.wxyz;
  }
  out[get_global_id(0)] = a ^ b ^ c ^ d;
}

//@ 64 / 64: u1[768] any, u4[64]
constant uint nibble_crc[16] = {
  0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4, 0x4db26158, 0x5005713c,
  0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c, 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};
kernel void crc32(global const uchar *text, global uint *out) {
  uint i = get_global_id(0), crc = ~0u;
  for (uint k = 0; k < 5 + i % 8; k++) {
    crc ^= text[12 * i + k];
    crc = nibble_crc[crc & 15] ^ crc >> 4;
    crc = nibble_crc[crc & 15] ^ crc >> 4;
  }
  out[i] = ~crc;
}

//@ 64 / 64: u4[64] 2..4000000000, u4[64] 0..200, u8 4294967291, u8[64]
kernel void power_mod(global const uint *bases, global const uint *powers, ulong modulus, global ulong *out) {
  uint i = get_global_id(0);
  ulong result = 1, base = bases[i];
  for (uint power = powers[i]; power; power >>= 1, base = base * base % modulus)
    if (power & 1) result = result * base % modulus;
  out[i] = result;
}

//@ 64 / 64: i8[64] any, i4[64] any, i8 -77777777777, i4 -13, i8[384]
kernel void signed_division(global const long *a, global const int *b, long big, int small, global long *out) {
  uint i = get_global_id(0);
  long divisor = (long)b[i] * (i % 5 + 1) | 2;
  out += 6 * i;
  out[0] = a[i] / divisor, out[1] = a[i] % divisor, out[2] = b[i] / small + b[i] % small;
  out[3] = big / small + big % (long)(get_group_id(0) + 1000);
  out[4] = (short)b[i] / (short)(i + 1) + (char)b[i] % (char)(i + 1), out[5] = a[i] / 1000000007;
}

//@ 64 / 64: u8[64] 1..99999999999, u8[64] 1..99999999999, u8[64]
kernel void binary_gcd(global const ulong *x, global const ulong *y, global ulong *out) {
  ulong a = x[get_global_id(0)] * 6, b = y[get_global_id(0)] * 12;
  int twos = __builtin_ctzl(a | b);
  for (a >>= __builtin_ctzl(a); b;) {
    b >>= __builtin_ctzl(b);
    ulong smaller = min(a, b);
    b = max(a, b) - smaller, a = smaller;
  }
  out[get_global_id(0)] = a << twos;
}

//@ 64 / 64: u4[256] any, u4[4] any, u4[512]
kernel void long_multiply(global const uint *a, constant uint *b, global uint *out) {
  uint id = get_global_id(0), product[8] = {0};
  for (int i = 0; i < 4; i++) {
    ulong carry = 0;
    for (int j = 0; j < 4; j++) {
      carry += (ulong)a[4 * id + i] * b[j] + product[i + j];
      product[i + j] = carry, carry >>= 32;
    }
    product[i + 4] = carry;
  }
  for (int k = 0; k < 8; k++) out[8 * id + k] = product[k];
}

//@ 128 / 64: u4[16] any, u8 81985529216486895, i2 -300, u1 200, u8[256]
kernel void scalar_bits(constant uint *in, ulong key, short narrow, uchar tiny, global ulong *out) {
  uint g = get_group_id(0), a = in[g], b = in[g + 2];
  ulong mixed = rotate(key, (ulong)a) * key + mul_hi(key, (ulong)b << 31) + ((long)key >> (b & 63));
  uint bits = popcount(mixed) + clz(a >> 9) + clz(key >> g) + __builtin_ctzl(key << 9) + abs((int)b);
  bits += __builtin_bitreverse32(a) ^ ~(a & b) ^ ~(a | bits) ^ (a | ~b) ^ (a >> 5 & 0x7ff) ^ ((int)(b << 3) >> 20);
  bits += min((int)a, (int)narrow) * max(b, (uint)tiny) + mul_hi((int)a, (int)b) + (char)b + (a * 8 + b);
  bits ^= (((1u << (a & 15)) - 1) << (b & 15)) + (a << 16 | b & 0xffff) + (a >> 16 | b & 0xffff0000);
  out[2 * get_global_id(0)] = mixed < key ? ~mixed & key : __builtin_bitreverse64(mixed) | ~key;
  out[2 * get_global_id(0) + 1] = bits + add_sat(a, b) + sub_sat((int)a, (int)b);
}

//@ 64 / 64: u4[192] 0..1023, u4[64], u4[64]
static uint spread(uint v) {
  v = (v | v << 16) & 0x030000ff, v = (v | v << 8) & 0x0300f00f;
  v = (v | v << 4) & 0x030c30c3;
  return (v | v << 2) & 0x09249249;
}
kernel void morton(global const uint *points, global uint *codes, global uint *fields) {
  uint i = get_global_id(0);
  uint3 p = vload3(i, points);
  uint code = codes[i] = spread(p.x) | spread(p.y) << 1 | spread(p.z) << 2, width = p.x % 9 + 1;
  uint mask = ((1u << width) - 1) << p.y % 20;
  fields[i] = (code & ~mask | p.z << 3 & mask) + (code >> p.z % 20 & (1u << width) - 1) + __builtin_clrsb(code);
}

//@ 64 / 64: i4[64] any, u1[768]
kernel void to_decimal(global const int *in, global uchar *text) {
  int value = in[get_global_id(0)] >> get_global_id(0) % 31;
  char digits[12];
  int count = 0;
  for (uint rest = abs(value); rest || !count; rest /= 10) digits[count++] = "0123456789"[rest % 10];
  if (value < 0) digits[count++] = '-';
  for (text += 12 * get_global_id(0); count;) *text++ = digits[--count];
}

//@ 64 / 64: u1[192] any, u1[256]
constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
kernel void base64(global const uchar *in, global uchar4 *out) {
  uchar3 v = vload3(get_global_id(0), in);
  uint bits = v.x << 16 | v.y << 8 | v.z;
  out[get_global_id(0)] = (uchar4)(alphabet[bits >> 18], alphabet[bits >> 12 & 63], alphabet[bits >> 6 & 63], alphabet[bits & 63]);
}

//@ 128 / 64: u4[128] any, u4[512], u4 77
#ifdef __GFX12__
#define WAIT_FOR_ALL "s_wait_loadcnt_dscnt 0"
#define BARRIER "s_barrier_signal -1\ns_barrier_wait -1"
#else
#define WAIT_FOR_ALL "s_waitcnt vmcnt(0) lgkmcnt(0)"
#define BARRIER "s_barrier"
#endif
kernel void inline_assembly(global const uint *in, global uint4 *out, uint key) {
  local uint board[64];
  uint i = get_global_id(0), me = get_local_id(0), v = in[i], kept = v, mixed, twice, loaded;
  ulong wide = (ulong)v << 20 | i;
#ifdef __AMDGCN__
  __asm volatile("" : "+v"(kept));
  __asm("s_lshl_b32 %0, %1, %2" : "=s"(twice) : "s"(key), "n"(1) : "scc");
  __asm("v_xor_b32 v9, %2, %1 ; through a fixed register\n"
        "v_and_b32 %0, %c3, v9" : "=v"(mixed) : "v"(v), "s"(twice), "n"(0xffff0) : "v9");
  if (v & 1) __asm("v_lshrrev_b64 %0, 3, %0" : "+v"(wide));
  __asm volatile("global_load_dword %0, %1, off\n" WAIT_FOR_ALL : "=v"(loaded) : "v"(in + (i ^ 1)));
  board[me] = loaded;
  __asm volatile(WAIT_FOR_ALL "\n" BARRIER ::: "memory");
#else
  twice = key << 1, mixed = (v ^ twice) & 0xffff0, board[me] = in[i ^ 1];
  if (v & 1) wide >>= 3;
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  out[i] = (uint4)(kept, mixed, wide >> 16, board[63 - me]);
}
