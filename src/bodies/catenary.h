// An elastic line at rest in its vertical plane, partly in liquid, and partly on a level bed with no friction.
#pragma once

#include <vector>

namespace octosph::bodies {

/// A point of that plane: how far from the anchor along the bed, and how high above the anchor.
struct Reach {
  double across = 0;
  double up = 0;
};

/// The heights are above the anchor. The weights are for a meter with no tension, and are positive.
struct Cable {
  double length = 0;
  double stiffness = 0;  ///< EA.
  double wet_weight = 0;
  double dry_weight = 0;
  double level = 0;  ///< Of the liquid's surface.
  double bed = 0;
};

class Catenary {
 public:
  /// How far the fairlead moves for a unit change of the force that holds it. It is a symmetric matrix.
  struct Flexibility {
    double across = 0;
    double mixed = 0;
    double up = 0;
  };

  Catenary(const Cable& cable, Reach fairlead);

  /// The force that holds the fairlead there.
  [[nodiscard]] Reach tension() const;
  [[nodiscard]] Flexibility flexibility() const;

  /// Against a move of the fairlead out of the plane.
  [[nodiscard]] double sideways_stiffness() const {
    return horizontal_ / (falling_.end.across + lying_span() + rising_.end.across);
  }

  /// From the anchor to the fairlead, with so many points for each arc.
  [[nodiscard]] std::vector<Reach> shape(int points) const;

 private:
  /// A hanging stretch of one weight. `vertical` is that part of the tension at its start.
  struct Arc {
    Reach start;
    double vertical = 0;
    double length = 0;
    double weight = 0;
  };

  /// Arcs one after the other.
  struct Span {
    std::vector<Arc> arcs{};
    Reach end{};
    double vertical = 0;
    double length = 0;
  };

  [[nodiscard]] double turn_of(const Arc& arc) const;
  [[nodiscard]] Reach end_of(const Arc& arc) const;
  [[nodiscard]] double vertical_at(const Span& span, double height, double weight) const;
  [[nodiscard]] double lying_span() const { return lying_ * (1 + horizontal_ / cable_.stiffness); }
  [[nodiscard]] Flexibility flexibility_of(const Span& span) const;
  void extend(Span& span, double length, double weight) const;
  void climb(Span& span, double height) const;
  void hang(double vertical);
  double lay_out(double horizontal);

  Cable cable_;
  Reach fairlead_;
  double horizontal_ = 0;
  // Where the line touches the bed, both spans start from there. Otherwise the second is all of it.
  Span falling_;
  Span rising_;
  double lying_ = 0;
  bool is_slack_ = false;  ///< Whether more lies on the bed than there is room for.
};

}  // namespace octosph::bodies
