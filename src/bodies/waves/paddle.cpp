#include "bodies/waves/paddle.h"

namespace octosph::bodies {

Moment Paddle::moment_at(double time) const {
  const Stroke stroke = signal_.at(time);
  const double offset = stroke.offset + absorption_.offset_at(time);
  const double velocity = stroke.velocity + absorption_.velocity();
  if (std::isinf(lever_)) return {{offset * site_.direction}, {velocity * site_.direction}};

  const Vec3 axis = cross(site_.up, site_.direction);
  const double lean = offset / lever_;
  return {{{}, turn_by(std::atan(lean) * axis)}, {{}, velocity / (lever_ * (1 + lean * lean)) * axis}};
}

void Paddle::sense(double time, double elevation) {
  const Stroke stroke = signal_.at(time);
  absorption_.sense(time, stroke.trust * (elevation - stroke.elevation));
}

std::pair<double, double> Paddle::face_at(double time) const {
  const double offset = signal_.at(time).offset + absorption_.offset_at(time);
  return {offset, offset / lever_};
}

}  // namespace octosph::bodies
