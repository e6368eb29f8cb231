#pragma once

#include <omp.h>

#include <exception>

namespace octosph {

/// Calls `body(task, thread)` for every task, and then throws what any call threw.
template <class Body>
void parallel_for(int threads, int tasks, const Body& body) {
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads) schedule(guided) if (tasks > 1 && threads > 1)
  for (int task = 0; task < tasks; ++task) {
    try {
      body(task, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(octosph_failure)
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace octosph
