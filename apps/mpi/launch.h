// A program that a launcher, such as mpirun, has started on several ranks.
#pragma once

#include <memory>
#include <string>

#include "core/ranks.h"
#include "octosph/backend.h"

namespace octosph::mpi {

class Launch : public Ranks {
 public:
  /// Has the first rank print the error, unless it has heard of another, and then ends all ranks with the status.
  [[noreturn]] virtual void fail(int status, const std::string& message) = 0;

  /// Waits for the other ranks to get as far.
  virtual void finish() = 0;

  /// Unless the options say otherwise, the ranks of a host take its GPUs in turn, and share out the cores that they
  /// have in common.
  [[nodiscard]] BackendOptions own_share_of(BackendOptions options) const;

 protected:
  int rank_on_host_ = 0;
  int count_on_cores_ = 1;
};

/// Whether the environment shows a launcher that has started several processes.
bool is_launched();

/// Of this process, by the environment.
int launched_rank();

/// Null in a build without MPI.
std::unique_ptr<Launch> join_launch();

}  // namespace octosph::mpi
