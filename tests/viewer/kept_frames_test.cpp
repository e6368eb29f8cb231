#include "viewer/kept_frames.h"

#include <gtest/gtest.h>

namespace octosph::viewer {
namespace {

constexpr std::size_t FRAME_BYTES = 4000;

/// The times that remain of frames at 0, 1, 2 and so on to `last`.
std::vector<double> kept_times(std::uint64_t most_bytes, int last) {
  KeptFrames kept(most_bytes);
  for (int time = 0; time <= last; ++time) {
    auto moment = std::make_shared<Moment>();
    moment->frame.time = time;
    moment->frame.ids.resize(FRAME_BYTES / sizeof(std::uint32_t));
    kept.add(std::move(moment));
  }
  std::vector<double> times{kept.before(0)->frame.time};
  while (times.back() < kept.last()->frame.time) times.push_back(kept.from(times.back() + 0.5)->frame.time);
  return times;
}

TEST(KeptFrames, ThinOutEvenlyToFitTheirMemory) {
  const std::vector<double> times = kept_times(20 * FRAME_BYTES, 1000);
  ASSERT_EQ(times.size(), 20u);
  EXPECT_EQ(times.front(), 0);
  EXPECT_EQ(times.back(), 1000);
  for (std::size_t i = 1; i < times.size(); ++i) EXPECT_LT(times[i] - times[i - 1], 2.5 * 1000 / 20);
}

TEST(KeptFrames, KeepTheFirstAndTheLastTwoInNoMemory) { EXPECT_EQ(kept_times(0, 9), (std::vector<double>{0, 8, 9})); }

}  // namespace
}  // namespace octosph::viewer
