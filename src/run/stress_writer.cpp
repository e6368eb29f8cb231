#include "run/stress_writer.h"

#include <cmath>
#include <map>

#include "run/interpolate.h"
#include "run/output_names.h"
#include "simulation/raw_frame.h"
#include "sph/step/solver.h"

namespace octosph::runner {
namespace {

// In spacings. Corners this near are one point, so that ParaView can smooth across panels.
constexpr double SAME_CORNER = 1e-6;

formats::PolygonCells cells_of(std::span<const geometry::Panel> panels, double spacing) {
  formats::PolygonCells cells;
  std::map<std::array<double, 3>, std::int32_t> known;
  for (const geometry::Panel& panel : panels) {
    for (const Vec3 corner : panel.corners) {
      const Vec3 steps = corner / (SAME_CORNER * spacing);
      const auto [entry, is_new] = known.try_emplace({std::round(steps.x), std::round(steps.y), std::round(steps.z)},
                                                     std::int32_t(cells.points.size()));
      if (is_new) cells.points.push_back(corner);
      cells.corners.push_back(entry->second);
    }
    cells.ends.push_back(std::int32_t(cells.corners.size()));
  }
  return cells;
}

std::vector<formats::PolygonCells> cells_of_each(const sph::StressMeter& meter, double spacing) {
  std::vector<formats::PolygonCells> surfaces;
  for (const auto& surface : meter.surfaces()) surfaces.push_back(cells_of(surface.paneled.panels, spacing));
  return surfaces;
}

void append_vector(std::vector<float>& values, Vec3 v) {
  values.insert(values.end(), {float(v.x), float(v.y), float(v.z)});
}

}  // namespace

StressWriter::StressWriter(Manifest* manifest, const Simulation& simulation, std::uint64_t frames)
    : simulation_(simulation),
      meter_(solver_of(simulation).loads().stresses()),
      times_{simulation.scene().output.fps, simulation.scene().duration},
      surfaces_(cells_of_each(meter_, simulation.scene().spacing)),
      series_(manifest, std::string(LOAD_INDEX_FILE), load_file, times_, frames),
      frames_(
          times_, [this] { return std::make_shared<std::vector<Pose>>(simulation::poses_of(simulation_)); },
          [this](const Sample<std::vector<Pose>>& sample) {
            const auto poses =
                sample.before ? interpolate(*sample.before, *sample.after, sample.weight) : *sample.after;
            series_.add([&](std::ostream& stream) { write(stream, poses); });
          },
          frames, simulation.time()) {}

void StressWriter::before_step(double end) {
  frames_.before_step(end);
  if (times_.time(frames_.count()) <= end) meter_.measure_next_step();
}

void StressWriter::write(std::ostream& stream, std::span<const Pose> poses) const {
  formats::PolygonCells all;
  std::vector<float> pressures;
  std::vector<float> back_pressures;
  std::vector<float> shears;
  std::vector<float> normals;
  std::vector<float> areas;
  for (std::size_t index = 0; index < surfaces_.size(); ++index) {
    const auto& [paneled, spreader, stresses] = meter_.surfaces()[index];
    const formats::PolygonCells& own = surfaces_[index];
    const auto& [position, turn] = poses[paneled.solid];
    const Vec3 center = simulation_.report().centers[paneled.solid];
    for (const std::int32_t end : own.ends) all.ends.push_back(std::int32_t(all.corners.size()) + end);
    for (const std::int32_t corner : own.corners) all.corners.push_back(std::int32_t(all.points.size()) + corner);
    for (const Vec3 point : own.points) all.points.push_back(position + turn * (point - center));
    all.solids.resize(all.ends.size(), paneled.solid);

    std::size_t side = 0;
    for (const geometry::Panel& panel : paneled.panels) {
      const Vec3 area = spreader.sides()[side].area;
      const sph::PanelStress front = stresses[side++];
      const sph::PanelStress back = panel.has_back ? stresses[side++] : sph::PanelStress{};
      pressures.push_back(float(front.pressure - back.pressure));
      back_pressures.push_back(float(back.pressure));
      append_vector(shears, turn * (front.shear + back.shear));
      append_vector(normals, turn * area / length(area));
      areas.push_back(float(length(area) / simulation_.scene().slab()));
    }
  }
  const auto fields = std::to_array<formats::FloatArray>({{"pressure", 1, pressures},
                                                          {"shear", 3, shears},
                                                          {"back_pressure", 1, back_pressures},
                                                          {"normal", 3, normals},
                                                          {"area", 1, areas}});
  formats::write_vtu(stream, all, fields);
}

}  // namespace octosph::runner
