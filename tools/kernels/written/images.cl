// Pixels: small types, clamping, and grids of two and three dimensions.

//@ 16x12 / 8x4: u1[192] any, u1[192], i4 16, i4 12
static int at(global const uchar *image, int x, int y, int width, int height) {
  return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}
kernel void sobel(global const uchar *in, global uchar *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), across = 0, down = 0;
  for (int d = -1; d <= 1; d++) {
    int weight = d ? 1 : 2;
    across += weight * (at(in, x + 1, y + d, width, height) - at(in, x - 1, y + d, width, height));
    down += weight * (at(in, x + d, y + 1, width, height) - at(in, x + d, y - 1, width, height));
  }
  out[y * width + x] = min(sqrt((float)(across * across + down * down)) / 4, 255.0f);
}

//@ 128 / 64: u1[512] any, u1[512] any
kernel void blend(global const uchar4 *top, global uchar4 *canvas) {
  uint i = get_global_id(0);
  ushort4 over = convert_ushort4(top[i]), under = convert_ushort4(canvas[i]);
  ushort4 mixed = over * over.w + under * (ushort)(255 - over.w) + (ushort)128;
  canvas[i] = add_sat(convert_uchar4((mixed + (mixed >> 8)) >> 8), (uchar4)(9, 0, 3, 200));
}

//@ 64 / 64: u1[192] any, u2[64], u4[64]
kernel void pack_colours(global const uchar *rgb, global ushort *small, global uint *yuv) {
  uint i = get_global_id(0);
  float3 c = convert_float3(vload3(i, rgb));
  small[i] = rgb[3 * i] >> 3 << 11 | rgb[3 * i + 1] >> 2 << 5 | rgb[3 * i + 2] >> 3;
  float y = 0.299f * c.x + 0.587f * c.y + 0.114f * c.z;
  float4 all = (float4)(y, 128 + 0.9f * (c.z - y), 128 + 0.9f * (c.x - y), 255);
  yuv[i] = as_uint(convert_uchar4(fmin(fmax(all, 0.0f), 255.0f)));
}

//@ 64 / 64: i2[198] any, i2[64], u2[64]
#define MIDDLE(a, b, c) max(min(a, b), min(max(a, b), c))
kernel void median9(global const short *rows, global short *out, global ushort *range) {
  uint i = get_global_id(0);
  short low[3], middle[3], high[3];
  for (int k = 0; k < 3; k++) {
    short a = rows[i + k], b = rows[66 + i + k], c = rows[132 + i + k];
    low[k] = min(min(a, b), c), middle[k] = MIDDLE(a, b, c), high[k] = max(max(a, b), c);
  }
  short a = max(max(low[0], low[1]), low[2]), c = min(min(high[0], high[1]), high[2]);
  out[i] = MIDDLE(a, MIDDLE(middle[0], middle[1], middle[2]), c);
  range[i] = abs_diff(a, c);
}

//@ 12x12 / 6x6: f4[64] 0..1, f4[144], f4 0.57
kernel void bilinear(global const float *in, global float *out, float scale) {
  float2 place = (float2)(get_global_id(0), get_global_id(1)) * scale, corner = floor(place);
  float2 share = place - corner;
  global const float *p = in + (int)corner.y * 8 + (int)corner.x;
  float upper = p[0] + (p[1] - p[0]) * share.x, lower = p[8] + (p[9] - p[8]) * share.x;
  out[get_global_id(1) * 12 + get_global_id(0)] = upper + (lower - upper) * share.y;
}

//@ 8x4x6 / 4x4x3: f4[192] 0..9, f4[192]
kernel void heat3d(global const float *in, global float *out) {
  int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  int row = get_global_size(0), plane = row * get_global_size(1), i = z * plane + y * row + x;
  if (!x || !y || !z || x == row - 1 || y == get_global_size(1) - 1 || z == get_global_size(2) - 1) {
    out[i] = get_num_groups(0) + 10 * get_num_groups(2) + get_local_size(2) * get_group_id(2);
    return;
  }
  out[i] = (in[i - 1] + in[i + 1] + in[i - row] + in[i + row] + in[i - plane] + in[i + plane]) / 6;
}

//@ 16x8 / 16x8: u1[128] 0..1, u1[128]
kernel void life(global const uchar *in, global uchar *out) {
  local uchar board[8][16];
  uint x = get_local_id(0), y = get_local_id(1);
  bool alive = in[y * 16 + x];
  for (int turn = 0; turn < 3; turn++) {
    board[y][x] = alive;
    barrier(CLK_LOCAL_MEM_FENCE);
    int around = -alive;
    for (int k = 0; k < 9; k++) around += board[(y + k / 3 + 7) % 8][(x + k % 3 + 15) % 16];
    alive = around == 3 || (alive && around == 2);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[y * 16 + x] = alive;
}

//@ 64 / 64: u1[96] any, u1[16] any, u4[64], u4[1] 4000000000
kernel void block_match(global const uchar *frame, global const uchar *block, global uint *costs, global uint *best) {
  uint i = get_global_id(0), cost = 0;
  for (int k = 0; k < 16; k++) cost += abs_diff((uint)frame[i + k], (uint)block[k]);
  costs[i] = cost;
  atomic_min(best, cost << 8 | i);
}

//@ 64 / 64: i2[512] -900..900, i2[512]
kernel void haar8(global const short8 *in, global short8 *out) {
  short8 v = in[get_global_id(0)];
  short4 sum = (v.even + v.odd) >> (short)1, difference = v.even - v.odd;
  short2 coarse = sub_sat(sum.even * (short)40, sum.odd), fine = max(sum.even, -sum.odd);
  out[get_global_id(0)] = (short8)(coarse, fine << (short2)(1, 2), difference / (short)3);
}
