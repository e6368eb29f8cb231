// A solid that makes waves, and absorbs those that come back.
#pragma once

#include "bodies/body.h"
#include "bodies/waves/active_absorption.h"
#include "bodies/waves/signal.h"

namespace octosph::bodies {

struct Moment {
  Pose pose;
  Twist twist;
};

/// Where a paddle stands at rest.
struct PaddleSite {
  Vec3 direction;  ///< Of length 1, as is `up`.
  Vec3 up;
  Vec3 hinge;  ///< A point of a flap's.
};

class Paddle {
 public:
  Paddle(const Wave& wave, const Wavemaker& maker, const PaddleSite& site)
      : site_(site), lever_(maker.lever), signal_(signal_of(wave, maker)), absorption_(maker, signal_.frequency) {}

  [[nodiscard]] const PaddleSite& site() const { return site_; }
  [[nodiscard]] double reach() const { return signal_.reach; }

  /// An offset and a turn about the hinge, and their rates.
  [[nodiscard]] Moment moment_at(double time) const;

  /// Takes its gauge's reading, above the still surface.
  void sense(double time, double elevation);

  /// How far the face has moved at the still surface, and how much further for each meter above that.
  [[nodiscard]] std::pair<double, double> face_at(double time) const;

  void serialize(checkpoint::Archive& archive, const std::string& name) { absorption_.serialize(archive, name); }

 private:
  PaddleSite site_;
  double lever_;
  Signal signal_;
  ActiveAbsorption absorption_;
};

}  // namespace octosph::bodies
