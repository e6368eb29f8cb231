// What the stages of an import share.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/bounds.h"
#include "core/text.h"
#include "import/settings.h"
#include "import/splishsplash.h"
#include "octosph/error.h"
#include "scene/description.h"

namespace octosph::importer::splish {

/// A particle's volume there, over the cube of its diameter. In a plane, its area over the square.
constexpr double VOLUME_SHARE = 0.8;

/// Several with one id are applied in turn there, so a later one overrides the keys that it has.
std::map<std::string, Settings> by_id(const std::vector<Settings>& materials);

struct Import {
  std::filesystem::path source;
  std::filesystem::path target;
  Notes& notes;
  Settings root;
  std::uint64_t room;  ///< For more particles.
  Settings configuration = root.child("Configuration");
  std::vector<Settings> materials = root.list("Materials");
  std::map<std::string, Settings> materials_by_id = by_id(materials);
  double diameter = 2 * configuration.positive("particleRadius", 0.025);
  bool is_planar = configuration.flag("sim2D");
  double step = 0;  ///< The longest that it would take there.
  ImportedScene scene{};

  std::vector<std::string> phases{};  ///< The ids in use, in their order there.
  std::vector<Vec3> nozzles{};
  Box extent = empty_bounds();  ///< Of all liquid, nozzles and solids.
  bool walls_drag = false;
  bool has_container = false;
  std::map<double, std::size_t> solids_by_id{};

  [[nodiscard]] double spacing() const {
    return diameter * (is_planar ? std::sqrt(VOLUME_SHARE) : std::cbrt(VOLUME_SHARE));
  }

  /// Of a block, a model or an emitter: the name of its material here.
  std::string material_of(const Settings& source);
  [[nodiscard]] std::string material_named_for(const std::string& phase) const;

  /// Its entry in `Materials`, or what an older dialect has in place of one.
  [[nodiscard]] Settings settings_of(const std::string& phase) const;
};

inline Vec3 scaled(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// Files from Windows may have its separator.
inline std::filesystem::path path_in(const scene::Value& name) {
  auto text = name.as<std::string>();
  std::ranges::replace(text, '\\', '/');
  return path_of(text);
}

/// What `read` makes of the file that `name` names. Its errors get the key and the file.
template <class Read>
auto read_named_file(const Import& import, const scene::Value& name, const Read& read) {
  const std::filesystem::path file = import.source.parent_path() / path_in(name);
  try {
    return read(file);
  } catch (const InputError& error) {
    name.fail(file.string() + ": " + error.what());
  }
}

void import_fluids(Import& import);
/// Surface tension draws a perfect lattice out into spikes along its axes.
void roughen_fluids(Import& import, const std::string& material);
void import_emitters(Import& import);
void import_materials(Import& import);
void import_bodies(Import& import);
/// After the bodies.
void import_joints(Import& import);
bool imports_joints_of(std::string_view section);

}  // namespace octosph::importer::splish
