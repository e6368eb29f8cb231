// HLSL's vector types and intrinsics for C++ and CUDA, as far as the shared headers use them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

// INLINED code must end up inside its caller, which may be compiled for wider vectors than this header is.
#if defined(__CUDACC__)
#define FUNCTION __host__ __device__ inline
#define INLINED __host__ __device__ __forceinline__
#elif defined(_MSC_VER)
#define FUNCTION inline
#define INLINED __forceinline
#else
#define FUNCTION inline
#define INLINED inline __attribute__((always_inline))
#endif

namespace octosph {

using uint = std::uint32_t;

template <class T>
struct Vector3 {
  using Scalar = T;
  T x, y, z;

  Vector3() = default;
  INLINED constexpr Vector3(const T& x, const T& y, const T& z) : x(x), y(y), z(z) {}
};

using float3 = Vector3<float>;
using int3 = Vector3<int>;
using uint3 = Vector3<uint>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define OCTOSPH_COMPONENTWISE(op)                                                             \
  template <class T>                                                                          \
  INLINED Vector3<T> operator op(const Vector3<T>& a, const Vector3<T>& b) {                  \
    return {a.x op b.x, a.y op b.y, a.z op b.z};                                              \
  }                                                                                           \
  template <class T>                                                                          \
  INLINED Vector3<T> operator op(const Vector3<T>& a, const typename Vector3<T>::Scalar& b) { \
    return {a.x op b, a.y op b, a.z op b};                                                    \
  }                                                                                           \
  template <class T>                                                                          \
  INLINED Vector3<T> operator op(const typename Vector3<T>::Scalar& a, const Vector3<T>& b) { \
    return {a op b.x, a op b.y, a op b.z};                                                    \
  }                                                                                           \
  template <class T, class Other>                                                             \
  INLINED void operator op##=(Vector3<T>& a, const Other& b) {                                \
    a = a op b;                                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
OCTOSPH_COMPONENTWISE(+)
OCTOSPH_COMPONENTWISE(-)
OCTOSPH_COMPONENTWISE(*)
OCTOSPH_COMPONENTWISE(/)
#undef OCTOSPH_COMPONENTWISE

template <class T>
INLINED Vector3<T> operator-(const Vector3<T>& a) {
  return {-a.x, -a.y, -a.z};
}

template <class T>
INLINED T dot(const Vector3<T>& a, const Vector3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
INLINED Vector3<T> cross(const Vector3<T>& a, const Vector3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class To, class From>
INLINED To reinterpret_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

INLINED float asfloat(uint bits) { return reinterpret_bits<float>(bits); }
INLINED float asfloat(int bits) { return reinterpret_bits<float>(bits); }
INLINED uint asuint(float value) { return reinterpret_bits<uint>(value); }
INLINED int asint(float value) { return reinterpret_bits<int>(value); }
INLINED float signed_value(uint bits) { return float(int(bits)); }

using std::abs;
using std::exp;
using std::floor;
using std::log;
using std::sqrt;

#ifdef __CUDA_ARCH__
INLINED float min(float a, float b) { return fminf(a, b); }
INLINED float max(float a, float b) { return fmaxf(a, b); }
INLINED float saturate(float value) { return __saturatef(value); }
INLINED float rsqrt(float value) {
  // One instruction: rsqrtf spends three more on subnormal input, which no caller has.
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}
INLINED float rcp(float value) {
  float result;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(value));
  return result;
}
INLINED uint firstbithigh(uint bits) { return 31 - __clz(bits); }
#else
INLINED float min(float a, float b) { return a < b ? a : b; }
INLINED float max(float a, float b) { return a > b ? a : b; }
INLINED float saturate(float value) { return min(max(value, 0.0f), 1.0f); }
INLINED float rsqrt(float value) { return 1.0f / sqrt(value); }
INLINED uint firstbithigh(uint bits) { return 31 - std::countl_zero(bits); }
#endif
template <class real>
INLINED real rcp(const real& value) {
  return 1.0f / value;
}
INLINED int min(int a, int b) { return a < b ? a : b; }
INLINED int max(int a, int b) { return a > b ? a : b; }
INLINED uint min(uint a, uint b) { return a < b ? a : b; }
INLINED uint max(uint a, uint b) { return a > b ? a : b; }
INLINED float clamp(float value, float low, float high) { return min(max(value, low), high); }

template <class T>
INLINED Vector3<T> min(const Vector3<T>& a, const Vector3<T>& b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
INLINED Vector3<T> max(const Vector3<T>& a, const Vector3<T>& b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

INLINED float3 abs(float3 v) { return {abs(v.x), abs(v.y), abs(v.z)}; }
INLINED float3 floor(float3 v) { return {floor(v.x), floor(v.y), floor(v.z)}; }
INLINED float length(float3 v) { return sqrt(dot(v, v)); }
INLINED float3 to_float3(int3 v) { return {float(v.x), float(v.y), float(v.z)}; }
INLINED int3 to_int3(float3 v) { return {int(v.x), int(v.y), int(v.z)}; }

// The types that go with a `real`. The CPU back end adds the ones for its vectors.
template <class real>
struct Lanes {
  using Bits = typename real::Bits;
  using Index = typename real::Index;
};

template <>
struct Lanes<float> {
  using Bits = uint;
  using Index = uint;
};

// Sixteen bytes that one load fetches. They are held as bits, since HLSL may flush what looks like a tiny float.
template <class real>
struct alignas(alignof(real) < 16 ? 16 : alignof(real)) Record {
  using Bits = typename Lanes<real>::Bits;
  Bits x, y, z, w;

  Record() = default;
  INLINED constexpr Record(const Bits& x, const Bits& y, const Bits& z, const Bits& w) : x(x), y(y), z(z), w(w) {}
};

using uint4 = Record<float>;

// Words of a RECORD that are no floats.
template <class real>
using Bits1Over = typename Lanes<real>::Bits;

template <class real>
struct Bits3Over {
  Bits1Over<real> x, y, z;
};

using Bits3 = Bits3Over<float>;

// One load, for any record that the pass does not write.
template <class T>
INLINED T gather(const T* records, uint index) {
#ifdef __CUDA_ARCH__
  return reinterpret_bits<T>(__ldg(reinterpret_cast<const ::uint4*>(records) + index));
#else
  return records[index];
#endif
}

template <template <class> class Named, class real>
INLINED Named<real> with_names(const Record<real>& bits) {
  return reinterpret_bits<Named<real>>(bits);
}

// A RECORD for each lane of a vector. The CPU back end gathers the bits.
template <template <class> class Named, class Index, class = std::enable_if_t<std::is_class_v<Index>>>
INLINED auto gather(const Named<float>* records, Index index) {
  return with_names<Named>(gather(reinterpret_cast<const uint4*>(records), index));
}

}  // namespace octosph
