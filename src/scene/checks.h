// The tests that all parts of a scene share. Each throws an InputError that names the key.
#pragma once

#include <string>
#include <string_view>

#include "octosph/scene.h"

namespace octosph {

/// A dotted path such as `fluids.0.box`.
using Key = const std::string&;

/// The share by which a length may miss a limit.
constexpr double ROUNDING = 1e-6;

class Checks {
 public:
  /// `scene` gives errors their file name, and must outlive the checks.
  explicit Checks(const Scene& scene) : scene_(scene) {}

  [[nodiscard]] const Scene& scene() const { return scene_; }

  [[noreturn]] void fail(Key key, std::string_view cause) const;
  void require(bool holds, Key key, std::string_view cause) const;

  void finite(Key key, double value) const;
  void finite(Key key, Vec3 vector) const;
  void not_negative(Key key, double value) const;
  void positive(Key key, double value) const;
  void ascending(Key key, Interval interval) const;

 private:
  const Scene& scene_;
};

void validate_box(const Checks& check, Key key, const Box& box);
void validate_shape(const Checks& check, Key key, const Shape& shape);
void validate_solid(const Checks& check, Key key, const Solid& solid);
void validate_emitter(const Checks& check, Key key, const Emitter& emitter);

}  // namespace octosph
