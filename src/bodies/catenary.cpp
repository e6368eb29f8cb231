#include "bodies/catenary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace octosph::bodies {
namespace {

constexpr double LEAST_HORIZONTAL = 1e-12;  // Of the line's weight. A slack line has that, in place of none.
constexpr double LENGTH_ROUNDING = 1e-14;   // Of the line's length.
constexpr double SLACK_FLEXIBILITY = 1e6;   // Over the weight of a meter. It stands for no limit.
constexpr int MOST_ROOT_STEPS = 200;
constexpr int FLEXIBILITY_POINTS = 32;

/// Where a rising function is zero, or else the nearer end. It is the Illinois method, with a bisection for every
/// fourth step. The last call of `function` is at that place.
void find_root(std::array<double, 2> ends, double tolerance, const auto& function) {
  std::array<double, 2> values{function(ends[0])};
  if (values[0] >= -tolerance) return;
  values[1] = function(ends[1]);
  if (values[1] <= tolerance) return;
  for (int step = 0, last = -1; step < MOST_ROOT_STEPS; ++step) {
    const double middle = (ends[0] + ends[1]) / 2;
    if (middle == ends[0] || middle == ends[1]) return;
    const double place = step % 4 == 0 ? middle : std::lerp(ends[0], ends[1], values[0] / (values[0] - values[1]));
    const double value = function(place);
    if (std::abs(value) <= tolerance) return;
    const int end = value > 0 ? 1 : 0;
    ends[end] = place;
    values[end] = value;
    if (std::exchange(last, end) == end) values[1 - end] /= 2;
  }
}

}  // namespace

Catenary::Catenary(const Cable& cable, Reach fairlead) : cable_(cable), fairlead_(fairlead) {
  cable_.bed = std::min({cable.bed, fairlead.up, 0.0});
  // The stretch alone would take the line as far as the fairlead at the greater of these.
  const double least = LEAST_HORIZONTAL * cable.dry_weight * cable.length;
  const double most = least + cable.stiffness * fairlead.across / cable.length;
  find_root({std::log(least), std::log(most)}, LENGTH_ROUNDING * cable.length,
            [&](double logarithm) { return lay_out(std::exp(logarithm)) - fairlead.across; });
  is_slack_ = lying_ > 0 && horizontal_ < 2 * least;
}

// The growth of asinh(slope) along the arc. The second form keeps its digits in a taut line.
double Catenary::turn_of(const Arc& arc) const {
  const double gain = arc.weight * arc.length;
  const double from = arc.vertical;
  const double to = from + gain;
  if (from * to <= 0) return std::asinh(to / horizontal_) - std::asinh(from / horizontal_);
  return std::asinh(gain * (from + to) / (to * std::hypot(horizontal_, from) + from * std::hypot(horizontal_, to)));
}

Reach Catenary::end_of(const Arc& arc) const {
  const double from = arc.vertical;
  const double to = from + arc.weight * arc.length;
  const double tensions = std::hypot(horizontal_, from) + std::hypot(horizontal_, to);
  return {arc.start.across + horizontal_ * (turn_of(arc) / arc.weight + arc.length / cable_.stiffness),
          arc.start.up + arc.length * (from + to) * (1 / tensions + 1 / (2 * cable_.stiffness))};
}

// The size of the vertical tension where a span that goes on comes to a height, or 0 if it never does. Along an arc,
// T + T² / 2 EA grows by the weight times the rise.
double Catenary::vertical_at(const Span& span, double height, double weight) const {
  const double tension = std::hypot(horizontal_, span.vertical);
  const double work = weight * (height - span.end.up);
  const double stretch = 1 + tension / cable_.stiffness;
  const double root = std::sqrt(std::max(stretch * stretch + 2 * work / cable_.stiffness, 0.0));
  const double gain = std::max(2 * work / (stretch + root), -tension);
  return std::sqrt(std::max(span.vertical * span.vertical + gain * (2 * tension + gain), 0.0));
}

void Catenary::extend(Span& span, double length, double weight) const {
  if (!(length > 0)) return;
  span.arcs.push_back({span.end, span.vertical, length, weight});
  span.end = end_of(span.arcs.back());
  span.vertical += weight * length;
  span.length += length;
}

// From where the line leaves the bed, as far as it takes.
void Catenary::climb(Span& span, double height) const {
  span.arcs.clear();
  span = {std::move(span.arcs), {0, cable_.bed}};
  for (const auto& [top, weight] :
       {std::pair(std::min(cable_.level, height), cable_.wet_weight), std::pair(height, cable_.dry_weight)}) {
    extend(span, (vertical_at(span, top, weight) - span.vertical) / weight, weight);
  }
}

// All of the line from the anchor: down into the liquid, through it, and out again, as far as each applies.
void Catenary::hang(double vertical) {
  rising_.arcs.clear();
  rising_ = {std::move(rising_.arcs), {}, vertical};
  for (const auto& [sign, weight] : {std::pair(-1.0, cable_.dry_weight), std::pair(1.0, cable_.wet_weight)}) {
    const double to_level = (sign * vertical_at(rising_, cable_.level, weight) - rising_.vertical) / weight;
    extend(rising_, std::min(to_level, cable_.length - rising_.length), weight);
  }
  extend(rising_, cable_.length - rising_.length, cable_.dry_weight);
}

// Brings the line to the fairlead's height with this horizontal tension, and returns how far across it then reaches.
double Catenary::lay_out(double horizontal) {
  horizontal_ = horizontal;
  climb(falling_, 0);
  climb(rising_, fairlead_.up);
  lying_ = cable_.length - falling_.length - rising_.length;
  if (lying_ < 0) {
    lying_ = 0;
    falling_ = {};
    const double weight = cable_.dry_weight * cable_.length;
    const double most = std::asinh(1 + cable_.stiffness * std::abs(fairlead_.up) / (cable_.length * weight));
    find_root({-most, most}, LENGTH_ROUNDING * cable_.length, [&](double place) {
      hang(weight * std::sinh(place));
      return rising_.end.up - fairlead_.up;
    });
  }
  return falling_.end.across + lying_span() + rising_.end.across;
}

Reach Catenary::tension() const { return {horizontal_, rising_.vertical}; }

// Each element stretches by the change of force over EA, and turns by its part across the line over the tension.
Catenary::Flexibility Catenary::flexibility_of(const Span& span) const {
  Flexibility sum{span.length / cable_.stiffness, 0, span.length / cable_.stiffness};
  for (const Arc& arc : span.arcs) {
    const double first = std::asinh(arc.vertical / horizontal_);
    const double part = turn_of(arc) / FLEXIBILITY_POINTS;
    for (int point = 0; point < FLEXIBILITY_POINTS; ++point) {
      const double sine = std::tanh(first + (point + 0.5) * part);
      const double cosine = 1 / std::cosh(first + (point + 0.5) * part);
      sum.across += sine * sine * part / arc.weight;
      sum.mixed -= sine * cosine * part / arc.weight;
      sum.up += cosine * cosine * part / arc.weight;
    }
  }
  return sum;
}

Catenary::Flexibility Catenary::flexibility() const {
  Flexibility sum = flexibility_of(rising_);
  sum.across += is_slack_ ? SLACK_FLEXIBILITY / cable_.dry_weight : lying_ / cable_.stiffness;
  // The anchor's span keeps its height.
  if (const auto [across, mixed, up] = flexibility_of(falling_); up > 0) sum.across += across - mixed * mixed / up;
  return sum;
}

std::vector<Reach> Catenary::shape(int points) const {
  std::vector<Reach> shape;
  const auto add = [&](const Span& span, double origin, double sign) {
    for (Arc arc : span.arcs) {
      const double whole = arc.length;
      for (int point = 0; point < points; ++point) {
        arc.length = whole * point / points;
        shape.push_back({origin + sign * end_of(arc).across, end_of(arc).up});
      }
    }
  };
  add(falling_, falling_.end.across, -1);
  if (lying_ > 0) shape.emplace_back();
  std::ranges::reverse(shape);
  add(rising_, fairlead_.across - rising_.end.across, 1);
  shape.push_back(fairlead_);
  return shape;
}

}  // namespace octosph::bodies
