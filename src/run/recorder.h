// Turns a simulation's steps into frames and table rows.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <vector>

#include "checkpoint/archive.h"
#include "octosph/run.h"
#include "run/field_writer.h"
#include "run/frame_supply.h"
#include "run/frame_writer.h"
#include "run/load_means.h"
#include "run/piece_writer.h"
#include "run/sampler.h"
#include "run/stress_writer.h"
#include "run/tables.h"

namespace octosph::runner {

/// How far a run's files have come, and in how much time. A run adds this to its simulation's checkpoint.
struct Recorded {
  std::uint64_t frames = 0;
  std::uint64_t body_rows = 0;  ///< Frame times, each of which has a row for every moving solid.
  std::uint64_t body_bytes = 0;
  std::uint64_t probe_rows = 0;
  std::uint64_t probe_bytes = 0;
  double wall_seconds = 0;
  double draw_seconds = 0;
  UnwrittenLoads loads{};
  std::vector<sph::FieldHistory> fields{};  ///< One for each grid and map, or none at the start.
  Frame last_solids{};                      ///< From which the next picture's motion blur starts.

  void serialize(checkpoint::Archive& archive);

  /// Throws InputError if a table in the folder is shorter.
  void check_tables(const std::filesystem::path& folder) const;
};

/// All ranks take the same readings at the same steps. The first writes them, but for the pieces of frames.
class Recorder {
 public:
  /// The simulation must be at time 0, whose frame sets the pictures' view. Nothing is written yet. Only the first rank
  /// has a `manifest`.
  Recorder(Ranks& ranks, const Simulation& simulation, const RunOptions& options, Manifest* manifest, bool resumes);

  /// From the simulation's time on. What the tables hold beyond `recorded` is dropped.
  void start(const Recorded& recorded);

  /// As those of `Sampler`.
  void before_step(double end);
  void after_step();

  /// As those of `PieceWriter`.
  [[nodiscard]] std::uint64_t pieces_written() const { return pieces_ ? pieces_->written() : 0; }
  void publish(std::uint64_t frames);

  /// Waits until all so far is written, on every rank. Throws if a frame failed. The result is whole only on the first.
  Recorded finish();

  /// The same after a failure, when the other ranks cannot be waited for.
  Recorded finish_own_files();

  /// After `finish`: a warning for each file that another program has kept from being brought up to date.
  [[nodiscard]] const std::vector<std::string>& index_warnings() const { return warnings_; }
  /// Whether the last picture showed blocks of particles.
  [[nodiscard]] bool draws_blocks() const { return block_width_ > 1; }
  [[nodiscard]] double draw_seconds() const { return writer_ ? writer_->draw_seconds() : 0; }

 private:
  using Poses = std::vector<Pose>;
  using ProbeValues = std::vector<double>;

  FrameMaker gather_to_draw(const Frame& piece);
  void add_frame(const Sample<simulation::RawFrame>& sample);

  Ranks& ranks_;
  const Simulation& simulation_;
  const Scene& scene_;
  std::filesystem::path folder_;
  Manifest* manifest_;
  std::size_t threads_;
  FrameSupply supply_;
  FrameMaker first_drawn_;
  int block_width_ = 0;
  std::optional<FrameWriter> writer_;  ///< On the first rank.
  std::optional<PieceWriter> pieces_;  ///< If there are several.
  std::optional<GrowingTable> body_table_;
  std::optional<GrowingTable> probe_table_;
  std::optional<Sampler<simulation::RawFrame>> frames_;
  std::optional<Sampler<Poses>> poses_;
  std::optional<LoadMeans> load_means_;
  std::optional<Sampler<ProbeValues>> rows_;
  std::deque<FieldWriter> fields_;
  std::optional<StressWriter> stresses_;
  std::vector<std::string> warnings_;
};

}  // namespace octosph::runner
