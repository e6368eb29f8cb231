// The subset of C++, CUDA and HLSL in which equations are written. docs/contributing/passes.md lists its rules.
//
// A pass is a loop body with the buffers it uses. In C++ it is a struct, and its functions see those as members.
// In HLSL they are globals, so a file holds one pass. Constants come first, then buffers.
#ifndef OCTOSPH_CORE_SHARED_H
#define OCTOSPH_CORE_SHARED_H

#ifdef __cplusplus

#include <array>

#include "core/shared_vectors.h"

namespace octosph::backend {
struct Kernels;
}

namespace octosph {

/// What a pass may tell a back end about its work, with SCHEDULE. It changes how the loop is laid out, and so the order
/// in which sums are added, but not what each index computes.
enum class PassSchedule {
  SEEKS_WALLS,  ///< Most indices have little to do, and those near a wall have much.
  ITERATED,     ///< A small pair pass that a solve runs many times in a step.
  WARP_EACH,    ///< Each index goes its own way, and there are often few.
  BATCHED,      ///< It is often tiny, and follows others like it. It may not reduce, nor `gather` what those write.
};

template <class... Records>
std::array<const void*, sizeof...(Records)> arrays_of_records(const Records*... arrays) {
  static_assert(((sizeof(Records) == sizeof(uint4)) && ...));
  return {arrays...};
}

}  // namespace octosph

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define BEGIN_CORE namespace octosph {
#define BEGIN_SHARED(folder) namespace octosph::folder {
#define USES(folder) using namespace folder;  // For another folder's names, which HLSL cannot qualify.
#define END_SHARED }
#define CONSTANT constexpr
#define ALIGNED alignas(16)
#define INOUT(Type) Type&
#define READS(Type) const Type*
#define WRITES(Type) Type*
#define ZERO(Type) (Type{})
#define ROLLED
#define REDUCTION [[maybe_unused]] Reduction&
#define PADDING(name) uint name = 0  // A word that only fills a row of 16 bytes. Initializers leave it out.
#define SCHEDULE(kind) static constexpr PassSchedule schedule = PassSchedule::kind;

// The buffers that a pass reads at other particles than its own, in a second pair of brackets. On several ranks their
// halos are renewed before it runs. The cells and the locals are as the last sort left them, and need no mention.
#define AT_NEIGHBORS(buffers) \
  [[nodiscard]] auto at_neighbors() const { return arrays_of_records buffers; }

// cmake/passes.cmake finds the lines that start with these macros, and defines `kernels_of` for each pass.
#define PASS(Name)                                 \
  struct Name;                                     \
  const backend::Kernels& kernels_of(const Name&); \
  struct Name {                                    \
    static constexpr const char* label = #Name;

// A pass whose indices are few, and each sum many terms. On a GPU, a team of threads shares the terms of an index.
#define TEAM_PASS(Name) PASS(Name)
#define ADDS_UP(Type, count) \
  using Part = Type;         \
  static constexpr uint part_size = (count);

// A pass for C++ and CUDA alone, which may use all of the language.
#define NATIVE_PASS(Name) PASS(Name)

// A native pass that draws. It has `run(index) const` and no reduction, its indices may differ widely in cost, and it
// may round differently from one processor to the next. If it has `choose(index) const`, then `run` is called with each
// result of that which is not negative.
#define RENDER_PASS(Name) PASS(Name)

// `real` is a float on a GPU and a vector of particles on the CPU, where `lane` and `record` widen with it.
#define PAIR_FUNCTION   \
  template <class real> \
  INLINED
#define real3 Vector3<real>
#define record Record<real>

// A record with named members, for pair loops. It has four words, each a `real` or a WIDE(Bits1). WIDE(Name) widens
// with `real`, and Name alone is one particle's.
#define WIDE(Name) Name##Over<real>
#define RECORD(Name)              \
  template <class real>           \
  struct Name##Over;              \
  using Name = Name##Over<float>; \
  template <class real>           \
  struct alignas(Record<real>) Name##Over

#define PAIR_PASS(Name)                            \
  template <class real>                            \
  struct Name##Over;                               \
  using Name = Name##Over<float>;                  \
  const backend::Kernels& kernels_of(const Name&); \
  template <class real>                            \
  struct Name##Over {                              \
    using lane = typename Lanes<real>::Index;      \
    template <class other>                         \
    using Over = Name##Over<other>;                \
    static constexpr const char* label = #Name;

#define REDUCES(sum_count, maximum_count)  \
  static constexpr int sums = (sum_count); \
  static constexpr int maxima = (maximum_count);
#define END_PASS \
  }              \
  ;
// NOLINTEND(bugprone-macro-parentheses)

#else

#define BEGIN_CORE
#define BEGIN_SHARED(folder)
#define USES(folder)
#define END_SHARED
#define CONSTANT static const
#define ALIGNED
#define INOUT(Type) inout Type
#define READS(Type) StructuredBuffer<Type>
#define WRITES(Type) RWStructuredBuffer<Type>
#define ZERO(Type) ((Type)0)
#define ROLLED [loop]  // HLSL would unroll any loop of a known length, however large its body.
#define REDUCTION inout Reduction
#define PADDING(name) uint name
#define SCHEDULE(kind)
#define AT_NEIGHBORS(buffers)
#define FUNCTION
#define INLINED
#define PASS(Name)
#define TEAM_PASS(Name)
#define ADDS_UP(Type, count) \
  typedef Type Part;         \
  static const uint part_size = (count);
#define PAIR_FUNCTION
#define real float
#define real3 float3
#define record uint4
#define WIDE(Name) Name
#define RECORD(Name) struct Name
#define Bits1 uint
#define Bits3 uint3
#define lane uint
#define PAIR_PASS(Name)
#define REDUCES(sum_count, maximum_count) \
  static const int sums = (sum_count);    \
  static const int maxima = (maximum_count);
#define END_PASS

#define gather(records, index) records[index]
float signed_value(uint bits) { return float(int(bits)); }
float3 to_float3(int3 v) { return float3(v); }
int3 to_int3(float3 v) { return int3(v); }

#endif

BEGIN_CORE

CONSTANT int REDUCED_SUMS = 8;
CONSTANT int REDUCED_MAXIMA = 8;
CONSTANT int LOWEST_INT = -2147483647;

// What a pass reports. Each thread starts with a fresh one, and the back end combines the
// first `sums` and `maxima` of them so that the result does not depend on timing. A float that is not negative keeps
// its order through asint.
struct Reduction {
  float sum[REDUCED_SUMS];
  int maximum[REDUCED_MAXIMA];
};

CONSTANT uint GPU_TEAM_SIZE = 8u;

// A member takes the terms `member`, `member + size`, and so on.
struct Team {
  uint member;
  uint size;
};

INLINED Reduction fresh_reduction() {
  Reduction reduction = ZERO(Reduction);
  for (int slot = 0; slot < REDUCED_MAXIMA; slot++) reduction.maximum[slot] = LOWEST_INT;
  return reduction;
}

END_SHARED

#endif
