#include "run/agreement.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "core/file.h"
#include "core/text.h"
#include "formats/scene_files.h"
#include "octosph/error.h"
#include "scene/identity.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;

void check_same_as_first(Ranks& ranks, const std::string& own, std::string_view what) {
  if (ranks.of_first(own) == own) return;
  throw InputError(fmt::format("its {} is not the first rank's; give all ranks the same", what));
}

// A new folder is made only once the scene is accepted, so the nearest folder above it then stands for it.
fs::path leave_marker(fs::path folder) {
  for (std::error_code missing; folder.has_relative_path() && !fs::is_directory(folder, missing);)
    folder = folder.parent_path();
  fs::path marker = folder / fmt::format(".octosph-ranks-{:08x}", std::random_device()());
  check_written(folder.empty() ? "." : folder, std::ofstream(marker));
  return marker;
}

void check_shared_folder(Ranks& ranks, const fs::path& folder) {
  const fs::path marker = path_of(ranks.of_first(ranks.is_first() ? path_text(leave_marker(folder)) : ""));
  std::error_code missing;
  const std::vector<int> sees = ranks.gather(int(fs::exists(marker, missing)));
  if (!ranks.is_first()) return;
  remove_file(marker);
  if (const auto other = std::ranges::find(sees, 0); other != sees.end()) {
    throw InputError(
        fmt::format("{}: is not the same folder on rank {} as on the first; choose one on a file system "
                    "that all ranks share",
                    folder.string(), other - sees.begin()));
  }
}

}  // namespace

void check_same_run(Ranks& ranks, const Scene& scene, const RunOptions& options) {
  scene.validate();
  check_same_as_first(ranks, scene::digest_of(scene::identity_of(scene, formats::digests_of_files(scene))), "scene");
  check_same_as_first(ranks, path_text(options.folder), "output folder");
  ranks.barrier();  // Or a refusal could end the first rank before it has removed its marker.
  check_shared_folder(ranks, options.folder);
}

RunStatus agree_on(Ranks& ranks, const RunStatus& own) {
  const std::vector<RunStatus> all = ranks.gather(own);
  RunStatus agreed = all.front();
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    const RunStatus& other = all[rank];
    if (other.time != agreed.time || other.next_time != agreed.next_time) {
      throw Error(
          fmt::format("the ranks disagree: the first would step from {} s to {} s, and rank {} from {} s to {} s",
                      agreed.time, agreed.next_time, rank, other.time, other.next_time));
    }
    agreed.pieces_written = std::min(agreed.pieces_written, other.pieces_written);
    agreed.stops = agreed.stops || other.stops;
  }
  return agreed;
}

}  // namespace octosph::runner
