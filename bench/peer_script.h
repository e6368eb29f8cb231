// Another program's Python package, run by a script of ours.
#pragma once

#include <cstdlib>
#include <fstream>

#include "command.h"
#include "core/file.h"
#include "measure.h"
#include "octosph/error.h"
#include "temporary_folder.h"

namespace octosph {

/// Given a folder, the script reads case.json there and writes result.json. Without one, it only imports its packages.
class PeerScript {
 public:
  explicit PeerScript(std::string_view text) { write_file(folder() / "script.py", text); }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

  [[nodiscard]] nlohmann::json run(const nlohmann::json& description) const {
    write_file(folder() / "case.json", description.dump());
    output_of(command() + " " + quoted_word(folder().string()));
    return nlohmann::json::parse(std::ifstream(folder() / "result.json"));
  }

  /// Skips the figure if the packages are missing.
  static void measure(Figures& figures, const std::string& name, std::string_view text,
                      double (*ratio)(const PeerScript&)) {
    if (!figures.wants(name)) return;
    const PeerScript script(text);
    try {
      output_of(script.command());
    } catch (const Error& error) {
      return figures.skip(name, error.what());
    }
    figures.add(name, [&] { return ratio(script); });
  }

 private:
  [[nodiscard]] std::string command() const {
    const char* python = std::getenv("OCTOSPH_BENCH_PYTHON");
    return quoted_word(python != nullptr ? python : "python3") + " " + quoted_word((folder() / "script.py").string());
  }

  TemporaryFolder folder_;
};

}  // namespace octosph
