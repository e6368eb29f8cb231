#include "io/worker.h"

#include <utility>

namespace octosph {

Worker::Worker(std::size_t capacity) : capacity_(capacity), thread_([this] { work(); }) {}

Worker::~Worker() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::push(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return tasks_.size() < capacity_; });
  if (failure_) std::rethrow_exception(failure_);
  tasks_.push_back(std::move(task));
  changed_.notify_all();
}

void Worker::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return tasks_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
}

void Worker::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const auto task = std::move(tasks_.front());
    lock.unlock();
    try {
      task();
      lock.lock();
      tasks_.pop_front();
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
      tasks_.clear();
    }
    changed_.notify_all();
  }
}

}  // namespace octosph
