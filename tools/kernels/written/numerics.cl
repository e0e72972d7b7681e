// Floating point: physics, statistics and conversions.

//@ 64 / 64: f4[256] 0.1..3, u4 12, f4[256] ~ 1e-4
kernel void gravity(global const float4 *bodies, uint n, global float4 *pulls) {
  float3 here = bodies[get_global_id(0)].xyz, pull = 0;
  for (uint k = 0; k < n; k++) {
    float3 gap = bodies[k].xyz - here;
    float inverse = rsqrt(dot(gap, gap) + 0.05f);
    pull += gap * (bodies[k].w * inverse * inverse * inverse);
  }
  pulls[get_global_id(0)] = (float4)(pull, length(pull));
}

//@ 64 / 64: f4[512] -8..8, f4[512], f4[64] ~ 1e-5
kernel void softmax(global const float *in, global float *out, global float *entropy) {
  uint row = 8 * get_global_id(0);
  float top = -FLT_MAX, total = 0, surprise = 0;
  for (int k = 0; k < 8; k++) top = fmax(top, in[row + k]);
  for (int k = 0; k < 8; k++) total += exp(in[row + k] - top);
  for (int k = 0; k < 8; k++) {
    float share = out[row + k] = exp(in[row + k] - top) / total;
    surprise -= share * log(share);
  }
  entropy[get_global_id(0)] = surprise + log2(total) + exp2(-total) + log10(total);
}

//@ 8x8 / 8x8: f4[16] -1..1, f4[64] ~ 1e-3
kernel void ray_spheres(constant float4 *spheres, global float *image) {
  float3 ray = normalize((float3)(get_global_id(0) - 3.5f, get_global_id(1) - 3.5f, 9)), normal = 0;
  float nearest = INFINITY;
  for (int k = 0; k < 4; k++) {
    float3 centre = spheres[k].xyz + (float3)(0, 0, 4);
    float along = dot(centre, ray), inside = 0.8f - dot(centre, centre) + along * along;
    if (inside < 0.01f || along - sqrt(inside) > nearest) continue;
    nearest = along - sqrt(inside);
    normal = normalize(ray * nearest - centre);
  }
  float light = clamp(length(cross(normal, ray)), 0.0f, 1.0f);
  image[get_global_id(1) * 8 + get_global_id(0)] = isinf(nearest) ? -1 : smoothstep(0.0f, 1.0f, light) + step(0.5f, light);
}

//@ 64 / 64: f8[64] 0.001..900, f8[192]
kernel void newton_roots(global const double *in, global double *out) {
  double a = in[get_global_id(0)], x = sqrt(a), last;
  int steps = 0;
  do last = x, x -= (x * x * x - a) / (3 * x * x);
  while (fabs(x - last) > 1e-9 * x && ++steps < 20);
  vstore3((double3)(x, steps, x - floor(x)), get_global_id(0), out);
}

//@ 64 / 64: i8[64] any, f8[64] -4e9..4e9, f4[256], f8[256], i8[384]
kernel void conversions(global const long *whole, global const double *real, global float4 *floats,
                        global double4 *doubles, global long *longs) {
  uint i = get_global_id(0);
  long n = whole[i] >> i % 60;
  double x = real[i];
  floats[i] = (float4)((float)n, (float)(ulong)n, (float)(uint)n, (float)x);
  doubles[i] = (double4)((double)n, (double)(ulong)n, (double)(int)n + (uint)n, round(x) + ceil(x) + rint(x));
  longs += 6 * i;
  longs[0] = x * 1000, longs[1] = (ulong)fabs(x * 1e9), longs[2] = (float)x * 77, longs[3] = (uint)fabs(x);
  longs[4] = (int)(x / 3) + (short)(float)(x / 2e5), longs[5] = (int)floor((float)x / 1e3f) + (ulong)fabs((float)x);
}

//@ 64 / 64: u4[128] any, u8[128] any, f4[256], f8[192]
kernel void extreme_floats(global const uint2 *words, global const ulong2 *longs, global float4 *out, global double *wide) {
  uint i = get_global_id(0);
  // Every eighth operand is denormal or zero, and the rest take any exponent.
  float2 x = as_float2(words[i] >> (uint2)(i % 8 ? 0 : i / 2, i % 8 != 1 ? 0 : i / 2));
  double2 y = as_double2(longs[i] >> (ulong2)(i % 8 ? 0 : i, i % 8 != 1 ? 0 : i));
  if (i % 16 == 2) x.y = i & 16 ? 0 : INFINITY, y.y = x.y;
  out[i] = (float4)(x.x / x.y, sqrt(x.x), fma(x.x, x.y, -x.y), isnan(x.x) + 2 * isinf(x.y) + 4 * isfinite(x.x * x.y));
  vstore3((double3)(y.x / y.y, sqrt(y.x), (float)y.x + y.x * y.y), i, wide);
}

//@ 64 / 64: u4 2024, u4[1], f4[64]
kernel void monte_carlo(uint seed, global uint *hits, global float *drift) {
  ulong state = seed + get_global_id(0) * 0x9e3779b97f4a7c15ul;
  float sum = 0, lost = 0;
  uint inside = 0;
  for (int k = 0; k < 10; k++) {
    state = state * 6364136223846793005ul + 1;
    float x = as_float((uint)(state >> 41) | 0x3f800000) - 1, y = (uint)(state >> 8 & 0xffffff) * 0x1p-24f;
    inside += x * x + y * y < 1;
    float term = x - lost, next = sum + term;
    lost = (next - sum) - term, sum = next;
  }
  atomic_add(hits, inside);
  drift[get_global_id(0)] = sum + ldexp(lost, (int)inside);
}

//@ 64 / 64: f4[64] -300..300, f2[64] -9..9, f2[256], i2[128]
kernel void half_scalars(global const float *in, global const f16 *halves, global f16 *out, global short2 *whole) {
  uint i = get_global_id(0);
  f16 x = in[i], y = halves[i], product = x * y, small = i % 7;
  out += 4 * i;
  out[0] = product < y ? product : -y, out[1] = small - x, out[2] = (short)(i * 99) - (f16)(ushort)(i * 999);
  out[3] = in[i] * 300;
  whole[i] = (short2)((short)product, (ushort)(f16)(y * y));
}

//@ 128 / 64: f4 3.7, f4 -0.6, i4 41, f8 2.5, f4[256]
kernel void uniform_floats(float a, float b, int n, double d, global float2 *out) {
  float g = get_group_id(0), x = fma(a, b, g) * n - floor(a) + fmax(a * g, b);
  if (x > b * 40) x = x / a + trunc(b * 9) + (f16)a;
  out[get_global_id(0)] = (float2)(x + (int)(a * n) + (uint)(a * a), d * x + get_local_id(0));
}
