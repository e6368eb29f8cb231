// A `real` of two vectors. A pair term is one long chain of dependent instructions, and a processor does not look far
// enough ahead to overlap it with the next. This type issues two such chains side by side.
#if defined(OCTOSPH_BACKEND_CPU_TWIN_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OCTOSPH_BACKEND_CPU_TWIN_INL_H
#undef OCTOSPH_BACKEND_CPU_TWIN_INL_H
#else
#define OCTOSPH_BACKEND_CPU_TWIN_INL_H
#endif

#include "backend/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::HWY_NAMESPACE {

struct TwinBits {
  WideBits low, high;

  TwinBits() = default;
  TwinBits(const WideBits& low, const WideBits& high) : low(low), high(high) {}
  TwinBits(uint value) : low(value), high(value) {}
};

struct TwinIndex {
  const uint* entries;
};

struct Twin {
  using Bits = TwinBits;
  using Index = TwinIndex;
  Wide low, high;

  Twin() = default;
  Twin(const Wide& low, const Wide& high) : low(low), high(high) {}
  Twin(float value) : low(value), high(value) {}
};

inline TwinBits operator-(const TwinBits& a, const TwinBits& b) { return {a.low - b.low, a.high - b.high}; }
inline TwinBits operator&(const TwinBits& a, const TwinBits& b) { return {a.low & b.low, a.high & b.high}; }
inline TwinBits operator<<(const TwinBits& a, int bits) { return {a.low << bits, a.high << bits}; }
inline Twin asfloat(const TwinBits& a) { return {asfloat(a.low), asfloat(a.high)}; }
inline Twin signed_value(const TwinBits& a) { return {signed_value(a.low), signed_value(a.high)}; }

inline Twin operator+(const Twin& a, const Twin& b) { return {a.low + b.low, a.high + b.high}; }
inline Twin operator-(const Twin& a, const Twin& b) { return {a.low - b.low, a.high - b.high}; }
inline Twin operator*(const Twin& a, const Twin& b) { return {a.low * b.low, a.high * b.high}; }
inline Twin operator/(const Twin& a, const Twin& b) { return {a.low / b.low, a.high / b.high}; }
inline Twin operator-(const Twin& a) { return {-a.low, -a.high}; }
inline void operator+=(Twin& a, const Twin& b) { a = a + b; }
inline Twin abs(const Twin& a) { return {abs(a.low), abs(a.high)}; }
inline Twin min(const Twin& a, const Twin& b) { return {min(a.low, b.low), min(a.high, b.high)}; }
inline Twin max(const Twin& a, const Twin& b) { return {max(a.low, b.low), max(a.high, b.high)}; }
inline Twin saturate(const Twin& a) { return {saturate(a.low), saturate(a.high)}; }
inline Twin rsqrt(const Twin& a) { return {rsqrt(a.low), rsqrt(a.high)}; }

inline Record<Twin> gather(const uint4* records, TwinIndex index) {
  const Record<Wide> low = gather(records, WideIndex{index.entries});
  const Record<Wide> high = gather(records, WideIndex{index.entries + 4 * WIDTH});
  return {{low.x, high.x}, {low.y, high.y}, {low.z, high.z}, {low.w, high.w}};
}

}  // namespace octosph::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
