// The Python package's search against SciPy's, on one thread.
#include <fmt/format.h>

#include "clouds.h"
#include "embedded.h"
#include "peer_script.h"
#include "suites.h"

namespace octosph {
namespace {

double speedup_over_scipy(const PeerScript& script) {
  const std::vector<Vec3> points = turned_cloud(100);
  write_file(script.folder() / "points.f64", as_characters(std::as_bytes(std::span(points))));
  const nlohmann::json seconds = script.run({{"radius", CLOUD_RADIUS}, {"turns", 5}});
  const double ours = seconds.at("ours");
  const double theirs = seconds.at("theirs");
  fmt::print("    {} points: SciPy {:.2f} s, OctoSPH {:.3f} s, and {:.3f} s the first time\n", points.size(), theirs,
             ours, double(seconds.at("first")));
  return theirs / ours;
}

}  // namespace

void measure_against_scipy(Figures& figures) {
  PeerScript::measure(figures, "python_neighbors_vs_scipy", embedded::PYTHON_NEIGHBORS_SCRIPT, speedup_over_scipy);
}

}  // namespace octosph
