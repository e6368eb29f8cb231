#include "formats/particle_files.h"

#include "core/input_file.h"
#include "core/text.h"
#include "formats/pvtu.h"
#include "formats/vtu.h"
#include "octosph/error.h"

namespace octosph::formats {

Points read_points_file(const std::filesystem::path& file, std::uint64_t limit) {
  const std::string extension = lower_case(file.extension().string());
  Points points;
  if (extension == ".vtu") {
    points = read_vtu_points(read_input_file(file), limit);
  } else if (is_pvtu(file)) {
    points = read_vtu_points(pvtu_as_vtu(file), limit);
  } else if (extension == ".vtk") {
    points = read_legacy_vtk_points(read_input_file(file), limit);
  } else if (extension == ".csv") {
    points = read_csv_points(read_input_file(file), limit);
  } else if (extension == ".bgeo" || extension == ".bhclassic" || extension == ".gz") {
    points = read_bgeo_points(file, limit);
  } else {
    throw InputError("must be a .vtk, .vtu or .csv file, or a classic .bgeo");
  }
  if (points.positions.empty()) throw InputError("the file holds no points");
  return points;
}

}  // namespace octosph::formats
