#pragma once

#include "octosph/simulation.h"
#include "support/in_a_folder.h"

namespace octosph {

/// A copy that is loaded from a checkpoint has to take the same next steps, bit for bit.
inline void expect_exact_resume(Simulation& simulation, const BackendOptions& options) {
  const ScratchFolder scratch;
  simulation.save(scratch.folder / "state");
  Simulation loaded = Simulation::load(scratch.folder / "state", simulation.scene(), options);
  for (int step = 0; step < 4; ++step) {
    simulation.step();
    loaded.step();
    ASSERT_EQ(loaded.state_hash(), simulation.state_hash()) << step;
  }
}

}  // namespace octosph
