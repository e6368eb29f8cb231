#include "mpi/launch.h"

#include <omp.h>

#include <cstdlib>

namespace octosph::mpi {
namespace {

std::optional<int> number_in(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (const char* text = std::getenv(variable)) return int(std::strtol(text, nullptr, 10));
  }
  return std::nullopt;
}

}  // namespace

// Slurm's tasks are ranks only if it serves them PMI or PMIx. Others may be runs of their own.
bool is_launched() {
  std::optional<int> count = number_in({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  if (!count && number_in({"PMIX_RANK"})) count = number_in({"SLURM_STEP_NUM_TASKS"});
  return count > 1;
}

int launched_rank() { return number_in({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}).value_or(0); }

BackendOptions Launch::own_share_of(BackendOptions options) const {
  if (options.threads == 0 && !number_in({"OMP_NUM_THREADS"}))
    options.threads = std::max(omp_get_num_procs() / count_on_cores_, 1);
  if (options.device || (options.backend != Backend::automatic && options.backend != Backend::cuda)) return options;
  std::vector<DeviceInfo> gpus = devices_of(Backend::cuda);
  std::erase_if(gpus, [](const DeviceInfo& gpu) { return !gpu.available; });
  if (!gpus.empty()) {
    options.backend = Backend::cuda;
    options.device = gpus[rank_on_host_ % gpus.size()].number;
  }
  return options;
}

#ifndef OCTOSPH_WITH_MPI
std::unique_ptr<Launch> join_launch() { return nullptr; }
#endif

}  // namespace octosph::mpi
