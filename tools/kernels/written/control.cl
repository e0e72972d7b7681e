// Control flow, calls, structures and pointers.

//@ 64 / 64: i4[64] -5..3100, i4[64]
kernel void bisect_squares(global const int *wanted, global int *out) {
  int low = 0, high = 56, target = wanted[get_global_id(0)];
  while (low < high) {
    int middle = (low + high) / 2;
    if (middle * middle == target) { out[get_global_id(0)] = -middle; return; }
    if (middle * middle < target) low = middle + 1; else high = middle;
  }
  out[get_global_id(0)] = low;
}

//@ 64 / 64: u1[448] 97..100, u1[7] 97..100, u4[64]
kernel void edit_distance(global const uchar *words, constant uchar *query, global uint *out) {
  uint id = get_global_id(0), length = 3 + id % 5;
  uchar row[8];
  for (uint j = 0; j < 8; j++) row[j] = j;
  for (uint i = 1; i <= 6; i++) {
    uchar corner = row[0];
    row[0] = i;
    for (uint j = 1; j <= length; j++) {
      uchar changed = corner + (words[7 * id + j - 1] != query[i - 1]);
      corner = row[j];
      row[j] = min(changed, (uchar)(min(row[j], row[j - 1]) + 1));
    }
  }
  out[id] = row[length];
}

//@ 64 / 64: u1[1024] 40..58, i4[64]
kernel void tokenise(global const uchar *text, global int *out) {
  text += 16 * get_global_id(0);
  int value = 0, total = 0, depth = 0, k = 0;
  if (*text & 1) goto number;
  for (; k < 16; k++) {
    switch (text[k]) {
    case '(': depth++; continue;
    case ')': if (--depth < 0) goto done; break;
    case '*': total *= 3; break;
    case '+': case ',': total += value; value = 0; break;
    case '-': value = -value;
    case '.': break;
    default:
    number:
      value = value % 999 * 10 + text[k] - '0';
    }
    total ^= k;
  }
done:
  out[get_global_id(0)] = total + value + 1000 * k;
}

//@ 64 / 64: u2[128] 0..63, f4[64] 0..1, f4[64]
kernel void walk_tree(global const ushort2 *children, global const float *weights, global float *out) {
  uint stack[24], top = 1, visits = 0;
  float sum = 0;
  stack[0] = get_global_id(0);
  while (top && visits++ < 12) {
    uint node = stack[--top];
    sum += weights[node];
    if (weights[node] > 0.3f) stack[top++] = children[node].x;
    if (weights[node] > 0.6f) stack[top++] = children[node].y;
  }
  out[get_global_id(0)] = sum;
}

//@ 64 / 64: u1[1536] any, u1[1536], i8[64]
typedef struct { char tag; short small; int counts[3]; long total; } Record;
__attribute__((noinline)) Record merged(Record a, const Record *b, int pick) {
  a.counts[pick] ^= b->counts[2 - pick];
  a.total = a.total / 2 + b->small, a.tag ^= b->tag;
  return a;
}
kernel void records(global const Record *in, global Record *out, global long *totals) {
  uint i = get_global_id(0);
  Record other = in[63 - i], result = merged(in[i], &other, i % 3);
  out[i].tag = result.tag, out[i].small = result.small, out[i].counts[i % 3] = result.counts[i % 3];
  totals[i] = result.total;
}

//@ 64 / 64: u4[1024] any, u4[64]
__attribute__((noinline)) uint fold(uint16 a, uint16 b, uint4 c, ulong d, uchar e) {
  uint16 v = a * 3 ^ b;
  return v[e & 15] + v.s0 + v.sf + c.x * c.w + (uint)(d >> 20);
}
kernel void many_arguments(global const uint16 *in, global uint *out) {
  uint i = get_global_id(0);
  uint16 a = in[i], b = in[(i + 1) % 64];
  out[i] = fold(a, b, a.s3210, (ulong)b.s4 << 9, i) + (i & 1 ? fold(b, a, b.s0123, i, 3) : a.s7);
}

//@ 64 / 64: f4[64] -3..3, f4[64]
__attribute__((noinline)) float leaf(float x, int n) { return n & 1 ? x * x : x - n; }
__attribute__((noinline)) float last_of_all(float x, int n) { return leaf(x + 1, n + 1); }
__attribute__((noinline)) float middle(float x, int n) {
  float kept[5];
  for (int k = 0; k < 5; k++) kept[k] = k < n ? leaf(x, k) : k;
  return kept[n % 5] + last_of_all(kept[(n + 2) % 5], n);
}
kernel void nested_calls(global const float *in, global float *out) {
  out[get_global_id(0)] = middle(in[get_global_id(0)], get_global_id(0) % 7);
}

//@ 64 / 64: i4[64] 0..999, i4[64]
#ifdef __AMDGCN__
__attribute__((noinline)) int bump(int *place, int by) { return *place += by; }
#else
#define bump(place, by) (*(place) += (by))
#endif
kernel void any_address_space(global int *data, global int *out) {
  local int shared[64];
  uint i = get_global_id(0);
  int own[2] = {i, 2 * i};
  shared[i] = 3 * i;
  int sum = bump(data + i, 1) + bump(shared + i, 2) + bump(own + i % 2, 3);
  out[i] = sum + shared[i] + own[0];
}

//@ 64 / 64: f4[1024] -9..9, u4[64] 0..15, u4 5, f4[1024]
kernel void vector_indexing(global const float16 *in, global const uint *which, uint same, global float16 *out) {
  uint i = get_global_id(0);
  float16 v = in[i];
  v[which[i]] = v[same] + v[(which[i] * 7) % 16];
  v[same + 2] -= v[which[i] / 2];
  out[i] = v;
}

//@ 128 / 64: u4[64] any, u4[128]
SGPR_CAP(32) kernel void many_uniforms(constant uint *in, global uint *out) {
  uint keys[40], v = get_global_id(0);
#pragma unroll
  for (int k = 0; k < 40; k++) keys[k] = in[k + get_group_id(0)];
  for (uint round = v % 3; round < 3; round++) {
#pragma unroll
    for (int k = 0; k < 40; k++) v = rotate(v, 3u) + keys[k] ^ keys[39 - k];
  }
  out[get_global_id(0)] = v;
}

//@ 64 / 64: u4[64] 0..2, u4[64] any
constant uint primes[] = {2, 3, 5, 7}, squares[] = {1, 4, 9, 16}, cubes[] = {1, 8, 27, 64};
constant uint *constant tables[] = {primes, squares + 1, cubes};
kernel void table_of_tables(global const uint *which, global uint *data) {
  uint i = get_global_id(0), big[300];
  for (uint k = 0; k < 300; k += 23) big[k] = data[i] + k;
  data[i] = tables[which[i]][i % 3] * big[data[i] % 14 * 23];
}
