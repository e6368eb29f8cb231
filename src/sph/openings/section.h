// The flow through one opening, on the host and in the solver's units. The opening is divided into sites, each of which
// adds a particle whenever a particle's volume has flowed in there.
#pragma once

#include <span>
#include <vector>

#include "octosph/scene.h"
#include "sph/boundary/open_faces.h"
#include "sph/particles/carried_fields.h"

namespace octosph::sph {

struct Site {
  float3 offset{};     ///< From the center.
  double profile = 1;  ///< The speed over its mean.
  double height = 0;   ///< Along the section's `up`.
};

struct Section {
  enum class Condition { level, pressure, speed, discharge };

  Condition condition = Condition::level;
  Series values{};  ///< A level is measured from the center, along `scene_up`.
  OpeningPlane plane{};
  std::vector<Site> sites{};
  double site_area = 1;
  float3 scene_up{};
  double mass = 1;
  double viscosity = 0;  ///< Kinematic.
  ParticleKind kind{};

  // These follow from `set_gravity`.
  float3 up{};
  double gravity = 0;  ///< Against `up`.
  Interval heights{};  ///< That the sites cover.
};

/// The liquid outside lies level across the opening. Gravity's level part along the normal only drives the flow.
void set_gravity(Section& section, float3 gravity);

/// What the liquid before a site is like.
struct SiteReading {
  double speed = 0;    ///< Into the scene.
  double contact = 0;  ///< From 0 to 1: whether there is liquid to have that speed.
  double wetness = 0;  ///< The share of the site that lies under the surface.
};

struct SectionFlow {
  double entering_speed = 0;  ///< The mean.
  double evenness = 1;        ///< The share by which entering liquid takes that speed, in place of the one ahead of it.
  double mean_speed = 0;      ///< Of the liquid before a level or a pressure.
  double wave_speed = 0;      ///< Of long waves at a level.
  double wanted = 0;          ///< The discharge that a given speed or discharge asks for.
  double area = 0;            ///< That which the flow takes.
  std::vector<double> speeds{};
  std::vector<double> shares{};  ///< Of each site that the flow takes.
};

struct SectionHistory {
  double backlog = 0;      ///< The volume that should have entered, and has not.
  double usual_speed = 0;  ///< The mean speed, over about the time in which a long wave crosses the liquid.
};

/// It also sets the `value` and the `slope` of the section's plane.
SectionFlow flow_through(Section& section, double time, std::span<const SiteReading> readings,
                         const SectionHistory& history);

}  // namespace octosph::sph
