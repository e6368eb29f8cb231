// The particles that may be neighbors of a group of seekers, a vector at a time. Included once for each instruction
// set.
#if defined(OCTOSPH_BACKEND_CPU_CANDIDATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OCTOSPH_BACKEND_CPU_CANDIDATES_INL_H
#undef OCTOSPH_BACKEND_CPU_CANDIDATES_INL_H
#else
#define OCTOSPH_BACKEND_CPU_CANDIDATES_INL_H
#endif

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include "backend/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)

/// Moves the lanes of a mask to the front.
class Packer {
 public:
  explicit Packer(hn::Mask<FloatTag> keep) : keep_(keep) {}

  [[nodiscard]] std::size_t count() const { return hn::CountTrue(FloatTag(), keep_); }
  [[nodiscard]] hn::Vec<FloatTag> operator()(hn::Vec<FloatTag> values) const { return hn::Compress(values, keep_); }

 private:
  hn::Mask<FloatTag> keep_;
};

#else

// Highway's Compress looks the same up, but GCC copies its table to the stack on the way.
alignas(64) constexpr auto LANES_BY_MASK = [] {
  std::array<std::array<int, WIDTH>, 1u << WIDTH> table{};
  for (uint mask = 0; mask < table.size(); ++mask) {
    uint kept = 0;
    for (uint lane_number = 0; lane_number < WIDTH; ++lane_number) {
      if ((mask >> lane_number & 1) != 0) table[mask][kept++] = int(lane_number);
    }
  }
  return table;
}();

class Packer {
 public:
  explicit Packer(hn::Mask<FloatTag> keep) {
    std::uint8_t bytes[8];
    hn::StoreMaskBits(FloatTag(), keep, bytes);
    mask_ = bytes[0];
  }

  [[nodiscard]] std::size_t count() const { return hwy::PopCount(mask_); }
  [[nodiscard]] hn::Vec<FloatTag> operator()(hn::Vec<FloatTag> values) const {
    return hn::TableLookupLanes(values, hn::SetTableIndices(FloatTag(), LANES_BY_MASK[mask_].data()));
  }

 private:
  std::size_t mask_;
};

#endif

struct CandidateVector {
  Vector3<Wide> at;  // From the corner of the group's cell.
  Wide index_bits;
  Wide squared_radius;  // Only if radii vary.
};

/// A list of candidates, by field, in memory that outlives it.
template <bool RADII_VARY>
class Candidates {
 public:
  explicit Candidates(std::vector<float>& memory) : memory_(&memory) {
    if (memory.empty()) memory = std::vector<float>(2048);
    void* start = memory.data();
    std::size_t bytes = memory.size() * sizeof(float);
    fields_ = static_cast<float*>(std::align(LINE * sizeof(float), 0, start, bytes));
    // An odd number of cache lines keeps the fields in different sets.
    stride_ = (((memory.size() - LINE) / FIELDS / LINE - 1) | 1) * LINE;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  void clear() { size_ = 0; }

  /// Makes room for this many more, and keeps those that it has.
  void make_room(std::size_t more) {
    if (HWY_UNLIKELY(size_ + more + WIDTH > stride_)) *this = grown(*this, size_ + more + WIDTH);
  }

  void append(const CandidateVector& vector, hn::Mask<FloatTag> keep) {
    const Packer pack(keep);
    float* to = fields_ + size_;
    hn::StoreU(pack(vector.at.x.v), FloatTag(), to);
    hn::StoreU(pack(vector.at.y.v), FloatTag(), to + stride_);
    hn::StoreU(pack(vector.at.z.v), FloatTag(), to + 2 * stride_);
    hn::StoreU(pack(vector.index_bits.v), FloatTag(), to + 3 * stride_);
    if constexpr (RADII_VARY) hn::StoreU(pack(vector.squared_radius.v), FloatTag(), to + 4 * stride_);
    size_ += pack.count();
  }

  /// Fills the last vector with candidates that nothing is near.
  void finish() {
    for (std::size_t field = 0; field < FIELDS; ++field) {
      hn::StoreU(hn::Set(FloatTag(), field < 3 ? FAR_AWAY : 0), FloatTag(), fields_ + field * stride_ + size_);
    }
  }

  [[nodiscard]] CandidateVector from(std::size_t first) const {
    const auto field = [&](std::size_t number)
                           HWY_ATTR { return Wide(hn::Load(FloatTag(), fields_ + number * stride_ + first)); };
    return {{field(0), field(1), field(2)}, field(3), RADII_VARY ? field(4) : Wide(0)};
  }

 private:
  static constexpr std::size_t FIELDS = RADII_VARY ? 5 : 4;
  static constexpr std::size_t LINE = 64 / sizeof(float);
  static constexpr float FAR_AWAY = 1e15f;

  HWY_NOINLINE static Candidates grown(const Candidates old, std::size_t count) {
    const std::vector<float> old_memory = std::exchange(*old.memory_, std::vector<float>(2 * FIELDS * count));
    Candidates list(*old.memory_);
    list.size_ = old.size_;
    for (std::size_t field = 0; field < FIELDS; ++field) {
      std::copy_n(old.fields_ + field * old.stride_, old.size_, list.fields_ + field * list.stride_);
    }
    return list;
  }

  std::vector<float>* memory_;
  float* fields_ = nullptr;
  std::size_t stride_ = 0;
  std::size_t size_ = 0;
};

}  // namespace octosph::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
