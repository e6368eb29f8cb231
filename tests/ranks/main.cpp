// Every rank runs every test. One that fails ends them all, since the others may be waiting for it.
#include <gtest/gtest.h>

#include "mpi/launch.h"
#include "ranks/launched.h"

namespace octosph::test {
namespace {

mpi::Launch* launch() {
  static const std::unique_ptr<mpi::Launch> joined = mpi::is_launched() ? mpi::join_launch() : nullptr;
  return joined.get();
}

class EndOnFailure final : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) launch()->fail(1, testing::PrintToString(result));
  }
};

}  // namespace

Ranks& launched_ranks() { return launch() != nullptr ? *launch() : Ranks::alone(); }

}  // namespace octosph::test

int main(int argc, char** argv) {
  using namespace octosph::test;
  testing::InitGoogleTest(&argc, argv);
  if (launch() == nullptr) return RUN_ALL_TESTS();
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (!launch()->is_first()) delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new EndOnFailure);
  const int status = RUN_ALL_TESTS();
  launch()->finish();
  return status;
}
