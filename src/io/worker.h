#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace octosph {

/// Runs tasks in order on a thread of its own. Once one throws, the rest are dropped.
class Worker {
 public:
  /// `capacity` counts the running task.
  explicit Worker(std::size_t capacity);

  /// Finishes the tasks first.
  ~Worker();

  /// Waits for room. Throws what an earlier task threw.
  void push(std::function<void()> task);

  /// Waits for every task. Throws what one threw.
  void wait();

 private:
  void work();

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::exception_ptr failure_;
  bool closing_ = false;
  std::thread thread_;  // Last, since it uses the rest as soon as it starts.
};

}  // namespace octosph
