// A pass, compiled for each back end. cmake/passes.cmake generates one of these for every pass of a folder.
#pragma once

#include "backend/d3d11/shaders.h"
#include "core/device.h"

namespace octosph::backend {

template <class Pass>
constexpr bool HAS_REDUCTION = Pass::sums + Pass::maxima > 0;

template <class Pass>
concept HasTeams = requires {
  typename Pass::Part;
};

template <class Pass>
constexpr uint GPU_THREADS_EACH = HasTeams<Pass> ? GPU_TEAM_SIZE : 1;

template <class Pass>
constexpr bool CHOOSES = requires {
  &Pass::choose;
};

/// The block of indices that one call of a loop runs.
struct IndexRange {
  uint begin;  ///< The start of a chunk, unless the loop is uneven.
  uint end;
  uint total;  ///< Where the last block ends.
};

struct CpuLoop {
  void (*run)(const void* pass, const Lists& lists, IndexRange block, Totals& totals) = nullptr;
  bool reduces = false;    ///< If not, `totals` is left alone.
  bool is_uneven = false;  ///< Threads take small blocks as they come free. Such a loop cannot reduce.
};

struct CudaKernel;

/// backend/cuda defines these, and a generated file that nvcc compiles instantiates them.
template <class Pass>
const CudaKernel* plain_kernel();
template <class Pass>
const CudaKernel* pair_kernel();
template <class Pass>
const CudaKernel* team_kernel();
template <class Pass>
const CudaKernel* render_kernel();
template <class Pass, class... AllBatched>
const CudaKernel* batched_kernel();

/// A back end has none if it was not built, or cannot run this kind of pass.
struct Kernels {
  CpuLoop cpu{};
  const CudaKernel* cuda = nullptr;
  const Shader* d3d11 = nullptr;
};

}  // namespace octosph::backend
