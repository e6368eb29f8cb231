#pragma once

#include <ostream>
#include <span>
#include <string>

#include "octosph/frame.h"

namespace octosph {

/// An unstructured grid with a vertex cell per particle, its arrays appended as raw bytes.
void write_vtu(std::ostream& stream, const Frame& frame);

struct TimedFile {
  double time = 0;
  std::string file;  ///< Relative to the index. Written as it is, so it must need no escaping in XML.
};

/// The index by which ParaView plays files as one series.
void write_pvd(std::ostream& stream, std::span<const TimedFile> files);

}  // namespace octosph
