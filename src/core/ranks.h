// The processes that share a run. This class is one process alone, and apps/mpi derives that of several from it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace octosph {

class Device;

/// All ranks must make the same calls in the same order, each from one thread, but for the constant ones and for
/// messages. Every rank gets the same bits as the result. A rank that throws ends them all, so none waits for ever.
class Ranks {
 public:
  struct Message {
    int rank;
    const void* bytes;  ///< Written, if it is received.
    std::size_t size;
  };

  /// What this rank has sent so far.
  struct Traffic {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;  ///< Of those.
    std::uint64_t collectives = 0;
  };

  struct Part {
    std::uint64_t first;
    std::uint64_t end;

    [[nodiscard]] std::uint64_t size() const { return end - first; }
  };

  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  /// It never changes, so any number of simulations may share it.
  static Ranks& alone() {
    static Ranks one;
    return one;
  }

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] bool is_first() const { return rank_ == 0; }
  [[nodiscard]] bool are_several() const { return count_ > 1; }
  /// Those that share this one's memory, itself included.
  [[nodiscard]] int count_on_host() const { return count_on_host_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// Whether messages may lie in a CUDA card's memory.
  [[nodiscard]] virtual bool reach_cuda_memory() const { return false; }

  /// MPI then needs the card's context to be current until it ends. This keeps the first that it is given.
  virtual void keep_context(const Device& /*device*/) {}

  /// A rank's even share of so many things in a row.
  [[nodiscard]] Part part_of(std::uint64_t things, int rank) const {
    const auto start = [&](int at) { return things / count_ * at + things % count_ * at / count_; };
    return {start(rank), start(rank + 1)};
  }
  [[nodiscard]] Part part_of(std::uint64_t things) const { return part_of(things, rank_); }

  /// Of a count for each rank: the sum of those of the ranks before this one.
  [[nodiscard]] std::uint64_t sum_before(std::span<const std::uint64_t> counts) const {
    return std::reduce(counts.begin(), counts.begin() + rank_);
  }

  /// These two return at once, and the memory is in use until `await_messages`. Messages between two ranks arrive in
  /// the order in which they were sent. An empty one is none.
  virtual void send(const Message& /*message*/) {}
  virtual void receive(const Message& /*message*/) {}
  virtual void await_messages() {}

  /// Each rank's, by rank.
  template <class T>
  std::vector<T> gather(const T& own) {
    std::vector<T> all(count_, own);
    gather_in_place(all.data(), sizeof(T));
    return all;
  }

  /// The ranks' lists, one after another.
  template <class T>
  std::vector<T> join(const std::vector<T>& own) {
    return join(own, gather(std::uint64_t(own.size())));
  }

  /// The same, if their sizes are known.
  template <class T>
  std::vector<T> join(const std::vector<T>& own, std::span<const std::uint64_t> sizes) {
    std::vector<T> all(std::reduce(sizes.begin(), sizes.end()));
    std::ranges::copy(own, all.begin() + std::ptrdiff_t(sum_before(sizes)));
    join_in_place(all.data(), sizes, sizeof(T));
    return all;
  }

  /// Gives all the first rank's values.
  template <class T>
  void broadcast(std::span<T> values) {
    broadcast_bytes(std::as_writable_bytes(values));
  }

  /// The first rank's.
  template <class T>
  T of_first(T value) {
    broadcast(std::span(&value, 1));
    return value;
  }

  std::string of_first(std::string text) {
    text.resize(of_first(text.size()));
    broadcast(std::span(text));
    return text;
  }

  template <class T>
  T sum(const T& own) {
    const std::vector<T> all = gather(own);
    return std::accumulate(all.begin() + 1, all.end(), all.front());
  }

  template <class T>
  T maximum(const T& own) {
    return std::ranges::max(gather(own));
  }

  void barrier() { gather(0); }

  bool any(bool own) { return maximum(int(own)) != 0; }

  /// Replaces each with its sum over the ranks.
  virtual void add_up(std::span<double> /*values*/) {}

  /// The same for structs of doubles.
  template <class T>
  void add_up_members(std::span<T> values) {
    add_up({reinterpret_cast<double*>(values.data()), values.size_bytes() / sizeof(double)});
  }

  /// For values that are zero on all ranks but one.
  virtual void merge_bits(std::span<std::byte> /*bytes*/) {}

  /// From how many things this rank has for each, how many each has for this one.
  virtual std::vector<std::uint64_t> swap_counts(std::vector<std::uint64_t> counts) { return counts; }

 protected:
  virtual void gather_in_place(void* /*all*/, std::size_t /*bytes_each*/) {}
  virtual void join_in_place(void* /*all*/, std::span<const std::uint64_t> /*sizes*/, std::size_t /*item_bytes*/) {}
  virtual void broadcast_bytes(std::span<std::byte> /*bytes*/) {}

  int rank_ = 0;
  int count_ = 1;
  int count_on_host_ = 1;
  Traffic traffic_;
};

}  // namespace octosph
