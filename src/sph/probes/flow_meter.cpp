#include "sph/probes/flow_meter.h"

#include <algorithm>
#include <cmath>

#include "sph/particles/copy_records.h"
#include "sph/particles/sums_of_each.h"
#include "sph/probes/count_crossings.h"
#include "sph/probes/sum_volume.h"

namespace octosph::sph {

FlowMeter::FlowMeter(const Measures& measures, WorldSums& sums, const Units& units, Particles& particles,
                     const Boundary& boundary)
    : sums_(sums),
      units_(units),
      particles_(particles),
      boundary_(boundary),
      sections_(measures.sections),
      volumes_(measures.volumes) {
  for (const MeasuredRegion& section : sections_) counts_.push_back({section.center, section.rows});
  for (MeasuredRegion& volume : volumes_) meshes_.emplace_back(particles.device).assign(std::exchange(volume.mesh, {}));
}

Outline FlowMeter::outline_of(const MeasuredRegion& region, uint world) const {
  Pose pose{region.center + worlds_.offsets[world]};
  if (region.solid) {
    const std::span<const Body> bodies = boundary_.solids.bodies();
    const Body& body = bodies[*region.solid + bodies.size() / worlds_.count() * world];
    pose = {body.placed(pose.position), body.pose.orientation};
  }
  const auto row = [&](int axis) { return float3_of(units_.spacing() * (pose.orientation * region.rows[axis])); };
  const Position center = units_.coordinates.position(pose.position);
  return {.x_row = row(0),
          .kind = region.kind,
          .y_row = row(1),
          .z_row = row(2),
          .cell = center.cell,
          .fraction = center.fraction};
}

double FlowMeter::cubic_meters(double particles) const { return particles * std::pow(units_.spacing(), 3); }

void FlowMeter::before_move() {
  if (sections_.empty()) return;
  last_outlines_.clear();
  for (const MeasuredRegion& section : sections_) last_outlines_.push_back(outline_of(section));
  last_count_ = particles_.count();
  const auto copy_of = [&]<class Type>(CarriedField<Type> field) {
    Scratch<Type> copy = particles_.borrow<Type>();
    particles_.run(CopyRecords{.sources = particles_.columns()[field.column].data(), .targets = copy.bits().data()});
    return copy;
  };
  last_cells_ = copy_of(CELLS);
  last_locals_ = copy_of(LOCALS);
}

std::vector<FlowMeter::Crossings> FlowMeter::count_crossings(bool is_standing) {
  const auto launch = [&](std::size_t index, uint pair) {
    const MeasuredRegion& section = sections_[index];
    Vec3 velocity;
    if (section.solid) {
      const Body& body = boundary_.solids.bodies()[*section.solid];
      velocity = bodies::velocity_at(body.twist, body.placed(section.center) - body.pose.position);
    }
    boundary_.run(CountCrossings{.section = outline_of(section),
                                 .last_section = last_outlines_[index],
                                 .section_velocity = units_.coordinates.in_spacings(velocity),
                                 .is_standing = uint(is_standing),
                                 .first_new_id = uint(seen_ids_ % NARROW_IDS),
                                 .new_ids = uint(particles_.ids() - seen_ids_),
                                 .pair = pair,
                                 .dt = boundary_.state().dt,
                                 .last_cells = last_cells_.data(),
                                 .last_locals = last_locals_.data()},
                  last_count_);
  };
  const std::vector<double> sums = sums_of_each(particles_, sections_.size(), 2, launch);
  seen_ids_ = particles_.ids();
  last_cells_.release();
  last_locals_.release();
  std::vector<Crossings> crossings;
  for (std::size_t at = 0; at < sums.size(); at += 2) crossings.push_back({sums[at], sums[at + 1]});
  return crossings;
}

void FlowMeter::measure_standing() {
  if (sections_.empty()) return;
  seen_ids_ = particles_.ids();
  particles_.device.drop_totals();
  before_move();
  auto count = counts_.begin();
  for (const auto [crossed, ahead] : count_crossings(true)) {
    count->ahead = ahead;
    (count++)->discharge = cubic_meters(crossed);
  }
}

void FlowMeter::after_move(double seconds) {
  if (sections_.empty()) return;
  auto count = counts_.begin();
  for (const auto [crossed, ahead] : count_crossings(false)) {
    const double passed = crossed + ahead - std::exchange(count->ahead, ahead);
    (count++)->discharge = cubic_meters(passed) / seconds;
  }
}

void FlowMeter::measure_volume(std::size_t index, uint slot) {
  boundary_.run(SumVolume{.mesh_space = volumes_[index].mesh_space,
                          .outline = outline_of(volumes_[index]),
                          .slot = slot,
                          .ids_each = worlds_.ids_each,
                          .outlines = outlines_.data(),
                          .mesh = meshes_[index].data(),
                          .terms = sums_.terms()});
}

std::vector<double> FlowMeter::volumes_of_worlds() {
  std::vector<double> sums(volumes_.size() * worlds_.count());
  std::vector<Outline> outlines(worlds_.count());
  for (std::size_t index = 0; index < volumes_.size(); ++index) {
    for (uint world = 0; world < worlds_.count(); ++world) outlines[world] = outline_of(volumes_[index], world);
    outlines_.assign(outlines);
    measure_volume(index, 0);
    const std::vector<Totals> totals = sums_.take_totals();
    for (uint world = 0; world < worlds_.count(); ++world) sums[world * volumes_.size() + index] = totals[world].sum[0];
  }
  return sums;
}

std::vector<double> FlowMeter::volumes() {
  if (volumes_.empty()) return {};
  particles_.device.drop_totals();
  const auto launch = [&](std::size_t index, uint slot) { measure_volume(index, slot); };
  std::vector<double> sums =
      worlds_.is_batch() ? volumes_of_worlds() : sums_of_each(particles_, volumes_.size(), 1, launch);
  for (double& sum : sums) sum = cubic_meters(sum);
  return sums;
}

void FlowMeter::serialize(checkpoint::Archive& archive) {
  if (sections_.empty()) return;
  if (archive.restores()) measure_standing();
  std::vector<Count> stored = counts_;
  checkpoint::Archive later = archive.optional();
  later("sections.seen_ids", seen_ids_);
  later.length("sections.count", stored);
  later.each("sections.counts", stored, std::identity{});
  for (Count& count : counts_) {
    const auto is_same = [&](const Count& other) { return other.center == count.center && other.rows == count.rows; };
    if (const auto same = std::ranges::find_if(stored, is_same); same != stored.end()) count = *same;
  }
}

}  // namespace octosph::sph
