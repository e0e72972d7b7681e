// Vectors and matrices.

//@ 96 / 48: f4[384] -2..2, f4[384] -2..2, f4 1.5, u4 90
kernel void axpby4(global const float4 *x, global float4 *y, float a, uint n) {
  size_t i = get_global_id(0);
  if (i < n) y[i] = a * x[i] - 0.25f * y[i].wzyx;
}

//@ 16x16 / 8x8: f4[256] -1..1, f4[256] -1..1, f4[256], i4 16
kernel void tiled_product(global const float *a, global const float *b, global float *c, int n) {
  local float left[8][8], right[8][9];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int tile = 0; tile < n; tile += 8) {
    left[y][x] = a[row * n + tile + x];
    right[y][x] = b[(tile + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 8; k++) sum = fma(left[y][k], right[k][x], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}

//@ 32x16 / 16x16: f8[512] -9..9, f8[512]
kernel void transpose(global const double *in, global double *out) {
  local double tile[16][17];
  uint x = get_local_id(0), y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * 16 + y) * get_global_size(1) + get_group_id(1) * 16 + x] = tile[x][y];
}

//@ 64 / 64: u1[64] 0..9, u2[640] 0..99, f4[640] -1..1, f4[100] -1..1, f4[64]
kernel void sparse_rows(global const uchar *lengths, global const ushort *columns,
                        global const float *values, global const float *x, global float *y) {
  uint row = get_global_id(0);
  float sum = 0;
  for (uint k = 0; k < lengths[row]; k++) sum += values[k * 64 + row] * x[columns[k * 64 + row]];
  y[row] = sum;
}

//@ 64 / 64: f8[1280] -3..3, f8[256]
kernel void solve4(global const double *systems, global double *roots) {
  double m[4][5];
  uint id = get_global_id(0);
  for (int k = 0; k < 20; k++) m[k / 5][k % 5] = systems[id * 20 + k];
  for (int c = 0; c < 4; c++) {
    int pivot = c;
    for (int r = c + 1; r < 4; r++) if (fabs(m[r][c]) > fabs(m[pivot][c])) pivot = r;
    for (int k = 0; k < 5; k++) { double t = m[c][k]; m[c][k] = m[pivot][k]; m[pivot][k] = t; }
    for (int r = 0; r < 4; r++) {
      double factor = m[r][c] / m[c][c];
      if (r != c) for (int k = 0; k < 5; k++) m[r][k] -= factor * m[c][k];
    }
  }
  for (int r = 0; r < 4; r++) roots[id * 4 + r] = m[r][4] / m[r][r];
}

//@ 64 / 64: i1[1024] any, i1[16] any, i1[64], f4 0.002
kernel void quantised_dot(global const char4 *rows, constant char4 *weights, global char *out, float scale) {
  uint id = get_global_id(0);
  int sum = 0;
  for (int k = 0; k < 4; k++) {
    int4 product = convert_int4(rows[id * 4 + k]) * convert_int4(weights[k]);
    sum += product.x + product.y + product.z + product.w;
  }
  out[id] = clamp((int)rint(sum * scale), -128, 127);
}

//@ 64 / 64: f2[256] -4..4, f2[256] -4..4, f2[256], f4[64]
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
kernel void half_pairs(global const f16x2 *a, global const f16x2 *b, global f16x2 *c, global float *sums) {
  uint id = get_global_id(0);
  f16x2 x = a[2 * id], y = b[2 * id], z = a[2 * id + 1];
  f16x2 product = x * y.yx, total = product - z;
  c[2 * id] = total;
  c[2 * id + 1] = (f16x2)(-z.y, (f16)(x.x / y.y));
  sums[id] = fma((float)total.x, (float)z.y, (float)y.x);
}

//@ 64 / 64: f4[128] -1..1, f4[128] ~ 1e-3
kernel void fourier64(global const float2 *signal, global float2 *spectrum) {
  local float2 data[64];
  uint id = get_local_id(0);
  data[__builtin_bitreverse32(id) >> 26] = signal[id];
  for (uint span = 1; span < 64; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    float angle = -M_PI_F * (id & (span - 1)) / span;
    float2 w = (float2)(cos(angle), sin(angle)), even = data[id & ~span], odd = data[id | span];
    float2 turned = (float2)(w.x * odd.x - w.y * odd.y, w.x * odd.y + w.y * odd.x);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[id] = id & span ? even - turned : even + turned;
  }
  spectrum[id] = data[id];
}

//@ 64 / 64: f4[1024] -1..1, f4[1024]
VGPR_CAP(28) kernel void matrix_power(global const float16 *in, global float16 *out) {
  float16 m = in[get_global_id(0)], p = m;
  for (uint n = get_global_id(0) % 3; n; n--)
    p = p.s000044448888cccc * m.s0123012301230123 + p.s111155559999dddd * m.s4567456745674567 +
        p.s22226666aaaaeeee * m.s89ab89ab89ab89ab + p.s33337777bbbbffff * m.scdefcdefcdefcdef;
  out[get_global_id(0)] = p;
}
