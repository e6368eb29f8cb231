#include "io/csv.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <iterator>
#include <utility>

#include "io/file.h"
#include "render/stage_set.h"

namespace octosph {
namespace {

/// A cell that every reader takes as text: quoted as in RFC 4180, with an apostrophe before a would-be formula.
std::string text_cell(std::string text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string::npos && text.find_first_of("=+-@") == first) text.insert(0, 1, '\'');
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string probe_header(std::span<const std::string> columns) {
  std::string header = "time";
  for (const std::string& column : columns) header += ',' + text_cell(column);
  return header + '\n';
}

}  // namespace

void write_csv(std::ostream& stream, const Frame& frame) {
  stream << "id,x,y,z,vx,vy,vz,density,pressure,material\n";
  fmt::memory_buffer row;
  for (std::size_t i = 0; i < frame.size(); ++i) {
    const Vec3 position = frame.positions[i];
    const auto& velocity = frame.velocities[i];
    row.clear();
    fmt::format_to(fmt::appender(row), FMT_COMPILE("{},{},{},{},{},{},{},{},{},{}\n"), frame.ids[i], position.x,
                   position.y, position.z, velocity[0], velocity[1], velocity[2], frame.densities[i],
                   frame.pressures[i], frame.materials[i]);
    stream.write(row.data(), std::streamsize(row.size()));
  }
}

void write_csv(std::ostream& stream, const Points& points) {
  stream << "x,y,z,vx,vy,vz\n";
  for (std::size_t i = 0; i < points.positions.size(); ++i) {
    const Vec3 position = points.positions[i];
    const Vec3 velocity = points.velocities.empty() ? Vec3{} : points.velocities[i];
    stream << fmt::format("{},{},{},{},{},{}\n", position.x, position.y, position.z, velocity.x, velocity.y,
                          velocity.z);
  }
}

GrowingTable::GrowingTable(std::filesystem::path file, std::string_view header) : file_(std::move(file)) {
  write_file(file_, header);
  stream_.open(file_, std::ios::binary | std::ios::app);
  check_written(file_, stream_);
}

void GrowingTable::append(std::string_view rows) {
  stream_ << rows << std::flush;
  check_written(file_, stream_);
}

ProbeTable::ProbeTable(std::filesystem::path file, std::span<const std::string> columns)
    : table_(std::move(file), probe_header(columns)) {}

void ProbeTable::add_row(double time, std::span<const double> values) {
  std::string row = fmt::format("{}", time);
  for (const double value : values) fmt::format_to(std::back_inserter(row), ",{:.9g}", value);
  table_.append(row + '\n');
}

BodyTable::BodyTable(std::filesystem::path file, std::span<const Solid> solids, std::span<const Vec3> centers)
    : table_(std::move(file), "time,solid,name,x,y,z,qw,qx,qy,qz,cx,cy,cz\n") {
  for (std::size_t index = 0; index < solids.size(); ++index) {
    if (moves(solids[index])) solids_.push_back({index, text_cell(solids[index].name), centers[index]});
  }
}

void BodyTable::add_rows(double time, std::span<const Pose> poses) {
  std::string rows;
  for (const auto& [index, name_cell, center] : solids_) {
    const auto [position, turn] = placement_of(index, center, poses).pose;
    fmt::format_to(std::back_inserter(rows), "{},{},{},{},{},{},{},{},{},{},{},{},{}\n", time, index, name_cell,
                   position.x, position.y, position.z, turn.w, turn.x, turn.y, turn.z, center.x, center.y, center.z);
  }
  table_.append(rows);
}

}  // namespace octosph
