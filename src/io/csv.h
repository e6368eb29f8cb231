#pragma once

#include <filesystem>
#include <fstream>
#include <ostream>
#include <span>
#include <string>

#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph {

/// A row per particle, with the digits that read back to the same numbers.
void write_csv(std::ostream& stream, const Frame& frame);

/// The same for points held in memory, as a file that a fluid's `points` can name.
void write_csv(std::ostream& stream, const Points& points);

/// probes.csv. It grows a whole row at a time, so that it can be plotted during the run and survives a kill.
class ProbeTable {
 public:
  ProbeTable(std::filesystem::path file, std::span<const std::string> columns);

  void add_row(double time, std::span<const double> values);

 private:
  std::filesystem::path file_;
  std::ofstream stream_;
};

}  // namespace octosph
