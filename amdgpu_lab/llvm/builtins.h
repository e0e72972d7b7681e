// The common OpenCL C built-ins, for a clang that has no device library.
// Each is an inline function over clang's own built-ins, so it leaves only instructions behind.
#pragma clang system_header
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// Types

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;

// Each list calls F(type, ...) for its types. N is the number of elements, and empty for a scalar.
#define __VECTORS(F, ...) \
  F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define __WIDTHS(F, ...) F(, __VA_ARGS__) __VECTORS(F, __VA_ARGS__)
// The type, and the signed and unsigned integers of its size.
#define __INTEGERS(L, F) \
  L(F, char, char, uchar) L(F, uchar, char, uchar) L(F, short, short, ushort) \
  L(F, ushort, short, ushort) L(F, int, int, uint) L(F, uint, int, uint) \
  L(F, long, long, ulong) L(F, ulong, long, ulong)
#define __FLOATS(L, F) L(F, half, short, ushort) L(F, float, int, uint) L(F, double, long, ulong)
#define __NUMBERS(L, F) __INTEGERS(L, F) __FLOATS(L, F)
#define __SCALAR(F, ...) F(, __VA_ARGS__)
#define __BUILTIN static inline __attribute__((always_inline, overloadable))

#define __TYPEDEF(N, T, ...) typedef T T##N __attribute__((ext_vector_type(N)));
__NUMBERS(__VECTORS, __TYPEDEF)

#define NULL ((void *)0)
#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX __INT_MAX__
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffu
#define LONG_MAX __LONG_MAX__
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xfffffffffffffffful
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__
#define MAXFLOAT FLT_MAX
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_PI 3.141592653589793
#define M_PI_F 3.14159265f
#define M_E 2.718281828459045
#define M_E_F 2.71828183f
#define M_SQRT2 1.4142135623730951
#define M_SQRT2_F 1.41421356f

// Work-items

#define __ALONG(name, d, beyond) \
  (d == 0 ? name##_x() : d == 1 ? name##_y() : d == 2 ? name##_z() : beyond)
__BUILTIN size_t get_local_id(uint d) { return __ALONG(__builtin_amdgcn_workitem_id, d, 0); }
__BUILTIN size_t get_group_id(uint d) { return __ALONG(__builtin_amdgcn_workgroup_id, d, 0); }
__BUILTIN size_t get_local_size(uint d) { return __ALONG(__builtin_amdgcn_workgroup_size, d, 1); }
__BUILTIN size_t get_global_size(uint d) { return __ALONG(__builtin_amdgcn_grid_size, d, 1); }
__BUILTIN size_t get_global_offset(uint d) { return 0; }
__BUILTIN size_t get_num_groups(uint d) {
  return (uint)get_global_size(d) / (uint)get_local_size(d);
}
__BUILTIN size_t get_global_id(uint d) {
  return (uint)get_group_id(d) * (uint)get_local_size(d) + (uint)get_local_id(d);
}

// Barriers and fences

#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2
__BUILTIN void barrier(uint fences) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__BUILTIN void work_group_barrier(uint fences) { barrier(fences); }
__BUILTIN void mem_fence(uint fences) { __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "workgroup"); }

// Atomics

#define __UPDATE(SPACE, T, name, how) \
  __BUILTIN T name(volatile SPACE T *p, T v) { return how((SPACE T *)p, v, __ATOMIC_RELAXED); }
#define __ATOMICS_NAMED(prefix, SPACE, T) \
  __UPDATE(SPACE, T, prefix##_add, __atomic_fetch_add) \
  __UPDATE(SPACE, T, prefix##_sub, __atomic_fetch_sub) \
  __UPDATE(SPACE, T, prefix##_and, __atomic_fetch_and) \
  __UPDATE(SPACE, T, prefix##_or, __atomic_fetch_or) \
  __UPDATE(SPACE, T, prefix##_xor, __atomic_fetch_xor) \
  __UPDATE(SPACE, T, prefix##_min, __atomic_fetch_min) \
  __UPDATE(SPACE, T, prefix##_max, __atomic_fetch_max) \
  __UPDATE(SPACE, T, prefix##_xchg, __atomic_exchange_n) \
  __BUILTIN T prefix##_inc(volatile SPACE T *p) { return prefix##_add(p, (T)1); } \
  __BUILTIN T prefix##_dec(volatile SPACE T *p) { return prefix##_sub(p, (T)1); } \
  __BUILTIN T prefix##_cmpxchg(volatile SPACE T *p, T old, T v) { \
    __atomic_compare_exchange_n((SPACE T *)p, &old, v, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
    return old; \
  }
#define __ATOMICS(prefix, T) __ATOMICS_NAMED(prefix, global, T) __ATOMICS_NAMED(prefix, local, T)
__ATOMICS(atomic, int) __ATOMICS(atomic, uint)
__ATOMICS(atom, int) __ATOMICS(atom, uint) __ATOMICS(atom, long) __ATOMICS(atom, ulong)

// Every type

#define __MAP1(T, name, how) __BUILTIN T name(T x) { return __builtin_elementwise_##how(x); }
#define __MAP2(T, name, how) __BUILTIN T name(T x, T y) { return __builtin_elementwise_##how(x, y); }
#define __ORDER(N, T, S, U) \
  __MAP2(T##N, min, min) __MAP2(T##N, max, max) \
  __BUILTIN T##N clamp(T##N x, T##N low, T##N high) { return min(max(x, low), high); } \
  __BUILTIN T##N select(T##N no, T##N yes, S##N test) { return test ? yes : no; } \
  __BUILTIN T##N select(T##N no, T##N yes, U##N test) { return test ? yes : no; }
__NUMBERS(__WIDTHS, __ORDER)

// Integers

#define __INTEGER(N, T, S, U) \
  __MAP2(T##N, add_sat, add_sat) __MAP2(T##N, sub_sat, sub_sat) \
  __BUILTIN U##N abs(T##N x) { \
    U##N bits = __builtin_astype(x, U##N); \
    return x < (T)0 ? (U##N)-bits : bits; \
  } \
  __BUILTIN U##N abs_diff(T##N x, T##N y) { \
    return __builtin_astype(max(x, y), U##N) - __builtin_astype(min(x, y), U##N); \
  } \
  __BUILTIN T##N hadd(T##N x, T##N y) { return (x & y) + ((x ^ y) >> 1); } \
  __BUILTIN T##N bitselect(T##N x, T##N y, T##N mask) { return x & ~mask | y & mask; } \
  __BUILTIN T##N rotate(T##N x, T##N by) { \
    U##N bits = __builtin_astype(x, U##N), n = __builtin_astype(by, U##N); \
    U last = 8 * sizeof(T) - 1; \
    return __builtin_astype((U##N)(bits << (n & last) | bits >> (-n & last)), T##N); \
  }
__INTEGERS(__WIDTHS, __INTEGER)

#if __clang_major__ < 19
#define __builtin_popcountg(x) __builtin_popcountl(x)
#define __builtin_clzg(x, bits) (x ? __builtin_clzl(x) - (64 - bits) : bits)
#define __builtin_ctzg(x, bits) (x ? __builtin_ctzl(x) : bits)
#endif
#define __BITS(N, T, S, U) \
  __BUILTIN T popcount(T x) { return __builtin_popcountg((U)x); } \
  __BUILTIN T clz(T x) { return __builtin_clzg((U)x, (int)(8 * sizeof(T))); } \
  __BUILTIN T ctz(T x) { return __builtin_ctzg((U)x, (int)(8 * sizeof(T))); }
__INTEGERS(__SCALAR, __BITS)
#define __EACH(N, T, name) \
  __BUILTIN T##N name(T##N x) { for (int i = 0; i < N; i++) x[i] = name(x[i]); return x; }
#define __EACH_BITS(N, T, ...) __EACH(N, T, popcount) __EACH(N, T, clz) __EACH(N, T, ctz)
__INTEGERS(__VECTORS, __EACH_BITS)

__BUILTIN int mul_hi(int x, int y) { return (long)x * y >> 32; }
__BUILTIN uint mul_hi(uint x, uint y) { return (ulong)x * y >> 32; }
__BUILTIN long mul_hi(long x, long y) { return (__int128)x * y >> 64; }
__BUILTIN ulong mul_hi(ulong x, ulong y) { return (unsigned __int128)x * y >> 64; }
__BUILTIN int mul24(int x, int y) { return (uint)(x << 8 >> 8) * (uint)(y << 8 >> 8); }
__BUILTIN uint mul24(uint x, uint y) { return (x & 0xffffff) * (y & 0xffffff); }
__BUILTIN int mad24(int x, int y, int z) { return mul24(x, y) + z; }
__BUILTIN uint mad24(uint x, uint y, uint z) { return mul24(x, y) + z; }

// Floating point

#define __FLOAT(N, T, S, U) \
  __MAP1(T##N, fabs, abs) __MAP1(T##N, floor, floor) __MAP1(T##N, ceil, ceil) \
  __MAP1(T##N, trunc, trunc) __MAP1(T##N, rint, roundeven) __MAP1(T##N, round, round) \
  __MAP1(T##N, sqrt, sqrt) __MAP2(T##N, fmin, min) __MAP2(T##N, fmax, max) \
  __MAP2(T##N, copysign, copysign) \
  __BUILTIN T##N fma(T##N x, T##N y, T##N z) { return __builtin_elementwise_fma(x, y, z); } \
  __BUILTIN T##N mad(T##N x, T##N y, T##N z) { return x * y + z; } \
  __BUILTIN T##N rsqrt(T##N x) { return (T)1 / sqrt(x); } \
  __BUILTIN T##N mix(T##N x, T##N y, T##N share) { return x + (y - x) * share; } \
  __BUILTIN T##N step(T##N edge, T##N x) { return x < edge ? (T##N)0 : (T##N)1; } \
  __BUILTIN T##N sign(T##N x) { return x > (T)0 ? (T##N)1 : x < (T)0 ? (T##N)-1 : (T##N)0; } \
  __BUILTIN T##N smoothstep(T##N low, T##N high, T##N x) { \
    T##N t = clamp((x - low) / (high - low), (T##N)0, (T##N)1); \
    return t * t * ((T)3 - (T)2 * t); \
  } \
  __BUILTIN __typeof__((T##N)0 < (T##N)0) isnan(T##N x) { return x != x; } \
  __BUILTIN __typeof__((T##N)0 < (T##N)0) isinf(T##N x) { return fabs(x) == (T)INFINITY; } \
  __BUILTIN __typeof__((T##N)0 < (T##N)0) isfinite(T##N x) { return fabs(x) < (T)INFINITY; }
__FLOATS(__WIDTHS, __FLOAT)
__BUILTIN float ldexp(float x, int power) { return __builtin_ldexpf(x, power); }
__BUILTIN double ldexp(double x, int power) { return __builtin_ldexp(x, power); }

// The hardware has these for half and float only. sin, cos and powr are as precise as native_*.
#define __ELEMENTARY(N, T) \
  __MAP1(T##N, exp, exp) __MAP1(T##N, exp2, exp2) __MAP1(T##N, log, log) \
  __MAP1(T##N, log2, log2) __MAP1(T##N, log10, log10) __MAP1(T##N, sin, sin) \
  __MAP1(T##N, cos, cos) __MAP2(T##N, powr, pow)
__WIDTHS(__ELEMENTARY, half) __WIDTHS(__ELEMENTARY, float)
#define native_exp exp
#define native_exp2 exp2
#define native_log log
#define native_log2 log2
#define native_sin sin
#define native_cos cos
#define native_powr powr
__BUILTIN float native_sqrt(float x) { return __builtin_amdgcn_sqrtf(x); }
__BUILTIN float native_rsqrt(float x) { return __builtin_amdgcn_rsqf(x); }
__BUILTIN float native_recip(float x) { return __builtin_amdgcn_rcpf(x); }
__BUILTIN float native_divide(float x, float y) { return x * native_recip(y); }

// Vectors

#define __GEOMETRY(N, T, ...) \
  __BUILTIN T dot(T##N x, T##N y) { \
    T sum = x[0] * y[0]; \
    for (int i = 1; i < N; i++) sum += x[i] * y[i]; \
    return sum; \
  } \
  __BUILTIN T length(T##N x) { return sqrt(dot(x, x)); } \
  __BUILTIN T distance(T##N x, T##N y) { return length(x - y); } \
  __BUILTIN T##N normalize(T##N x) { return dot(x, x) == (T)0 ? x : x * rsqrt(dot(x, x)); }
__FLOATS(__VECTORS, __GEOMETRY)
__BUILTIN float3 cross(float3 x, float3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; }
__BUILTIN float4 cross(float4 x, float4 y) { return (float4)(cross(x.xyz, y.xyz), 0); }

#define __TESTS(N, T) \
  __BUILTIN int any(T##N x) { return __builtin_reduce_or(x) < 0; } \
  __BUILTIN int all(T##N x) { return __builtin_reduce_and(x) < 0; }
__VECTORS(__TESTS, char) __VECTORS(__TESTS, short) __VECTORS(__TESTS, int) __VECTORS(__TESTS, long)

#define __LOAD(N, T, SPACE) \
  __BUILTIN T##N vload##N(size_t at, const SPACE T *p) { \
    T##N x; \
    for (int i = 0; i < N; i++) x[i] = p[at * N + i]; \
    return x; \
  }
#define __MEMORY(N, T, ...) \
  __LOAD(N, T, generic) __LOAD(N, T, constant) \
  __BUILTIN void vstore##N(T##N x, size_t at, T *p) { for (int i = 0; i < N; i++) p[at * N + i] = x[i]; }
__NUMBERS(__VECTORS, __MEMORY)
