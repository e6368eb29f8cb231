#include "run/frame_series.h"

#include <vector>

#include "core/file.h"
#include "formats/vtu.h"
#include "run/output_names.h"

namespace octosph::runner {

void FrameSeries::add(const std::function<void(std::ostream&)>& write) {
  if (manifest_ != nullptr) write_file(manifest_->claim(file_name_(frames_)), write);
  ++frames_;
  if (Clock::now() >= index_due_) write_index(nullptr);
}

void FrameSeries::write_index(const std::function<void(const std::string&)>& on_warning) {
  if (manifest_ == nullptr) return;
  std::vector<double> times;
  while (times.size() < frames_) times.push_back(times_.time(times.size()));
  const std::size_t folder_length = index_name_.rfind('/') + 1;
  const auto contents = [&](std::ostream& stream) {
    formats::write_pvd(stream, times, [&](std::uint64_t frame) { return file_name_(frame).substr(folder_length); });
  };
  unless_in_use([&] { write_file(manifest_->claim(index_name_), contents); }, on_warning);
  index_due_ = Clock::now() + INDEX_INTERVAL;
}

}  // namespace octosph::runner
