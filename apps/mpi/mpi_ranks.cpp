// The ranks of MPI. No call blocks, so that the first rank hears of another's failure whatever it is waiting for.
#include <fmt/format.h>
#include <mpi.h>
#include <sched.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <array>
#include <chrono>
#include <climits>
#include <cstdio>
#include <thread>

#include "core/clock.h"
#include "core/device.h"
#include "mpi/launch.h"
#include "octosph/error.h"

namespace octosph::mpi {
namespace {

constexpr int MESSAGE_TAG = 0;
constexpr int FAILURE_TAG = 1;
constexpr std::size_t LONGEST_MESSAGE = std::size_t(1) << 30U;
constexpr std::chrono::milliseconds IDLE_PAUSE{10};
constexpr double SECONDS_AFTER_A_FAILURE = 1;

struct Failure {
  int status = 0;
  std::array<char, 4096> message{};
};

int as_count(std::uint64_t count) {
  if (count > INT_MAX) throw Error("the ranks cannot share more than 2 GiB at once; use coarser grids and maps");
  return int(count);
}

// Ranks with the same one are taken to be bound to the same cores.
int first_core() {
#ifdef __linux__
  cpu_set_t cores;
  for (int core = 0; core < CPU_SETSIZE && sched_getaffinity(0, sizeof cores, &cores) == 0; ++core) {
    if (CPU_ISSET(core, &cores)) return core;
  }
#endif
  return 0;
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not follow requests into MPI_Waitany.
class MpiRanks final : public Launch {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &rank_on_host_);
    MPI_Comm_size(host, &count_on_host_);
    MPI_Comm cores = MPI_COMM_NULL;
    MPI_Comm_split(host, first_core(), rank_, &cores);
    MPI_Comm_size(cores, &count_on_cores_);
    MPI_Comm_free(&cores);
    MPI_Comm_free(&host);
    if (is_first()) MPI_Irecv(&heard_, sizeof heard_, MPI_BYTE, MPI_ANY_SOURCE, FAILURE_TAG, MPI_COMM_WORLD, &watch_);
  }

  [[nodiscard]] bool reach_cuda_memory() const override {
#ifdef MPIX_CUDA_AWARE_SUPPORT
    return MPIX_Query_cuda_support() == 1;
#else
    return false;
#endif
  }

  void keep_context(const Device& device) override {
    if (!context_) context_ = device.hold_context();
  }

  void send(const Message& message) override {
    in_pieces(message, [&](char* bytes, int size, MPI_Request* request) {
      MPI_Isend(bytes, size, MPI_BYTE, message.rank, MESSAGE_TAG, MPI_COMM_WORLD, request);
      ++traffic_.messages;
      traffic_.bytes += size;
    });
  }

  void receive(const Message& message) override {
    in_pieces(message, [&](char* bytes, int size, MPI_Request* request) {
      MPI_Irecv(bytes, size, MPI_BYTE, message.rank, MESSAGE_TAG, MPI_COMM_WORLD, request);
    });
  }

  void await_messages() override {
    for (MPI_Request request : messages_) await(request);
    messages_.clear();
  }

  void add_up(std::span<double> values) override {
    collective(MPI_Iallreduce, MPI_IN_PLACE, values.data(), as_count(values.size()), MPI_DOUBLE, MPI_SUM);
  }

  void merge_bits(std::span<std::byte> bytes) override {
    collective(MPI_Iallreduce, MPI_IN_PLACE, bytes.data(), as_count(bytes.size()), MPI_BYTE, MPI_BOR);
  }

  std::vector<std::uint64_t> swap_counts(std::vector<std::uint64_t> counts) override {
    std::vector<std::uint64_t> coming(counts.size());
    collective(MPI_Ialltoall, counts.data(), 1, MPI_UINT64_T, coming.data(), 1, MPI_UINT64_T);
    return coming;
  }

  [[noreturn]] void fail(int status, const std::string& message) override {
    if (is_cut_short_) end_all(heard_.status, heard_.message.data());
    if (is_first()) end_all(status, message.c_str());
    Failure failure{.status = status};
    fmt::format_to_n(failure.message.data(), failure.message.size() - 1, "on rank {}: {}", rank_, message);
    MPI_Send(&failure, sizeof failure, MPI_BYTE, 0, FAILURE_TAG, MPI_COMM_WORLD);
    // The first may still need messages that are under way before it listens.
    while (true) idle();
  }

  void finish() override {
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    // The first may be making the video, which needs the cores.
    for (int is_done = 0; !is_first() && is_done == 0; idle()) MPI_Test(&barrier, &is_done, MPI_STATUS_IGNORE);
    await(barrier);
    if (is_first()) {
      MPI_Cancel(&watch_);
      MPI_Wait(&watch_, MPI_STATUS_IGNORE);
    }
    MPI_Finalize();
  }

 private:
  void gather_in_place(void* all, std::size_t bytes_each) override {
    collective(MPI_Iallgather, MPI_IN_PLACE, 0, MPI_BYTE, all, as_count(bytes_each), MPI_BYTE);
  }

  void join_in_place(void* all, std::span<const std::uint64_t> sizes, std::size_t item_bytes) override {
    std::vector<int> bytes;
    std::vector<int> starts;
    std::uint64_t start = 0;
    for (const std::uint64_t size : sizes) {
      bytes.push_back(as_count(size * item_bytes));
      starts.push_back(as_count(start));
      start += size * item_bytes;
    }
    if (start > 0) collective(MPI_Iallgatherv, MPI_IN_PLACE, 0, MPI_BYTE, all, bytes.data(), starts.data(), MPI_BYTE);
  }

  void broadcast_bytes(std::span<std::byte> bytes) override {
    collective(MPI_Ibcast, bytes.data(), as_count(bytes.size()), MPI_BYTE, 0);
  }

  template <class Call, class... Arguments>
  void collective(Call call, Arguments... arguments) {
    MPI_Request request = MPI_REQUEST_NULL;
    call(arguments..., MPI_COMM_WORLD, &request);
    ++traffic_.collectives;
    await(request);
  }

  template <class Post>
  void in_pieces(const Message& message, const Post& post) {
    for (std::size_t done = 0; done < message.size; done += LONGEST_MESSAGE) {
      post(const_cast<char*>(static_cast<const char*>(message.bytes)) + done,
           int(std::min(message.size - done, LONGEST_MESSAGE)), &messages_.emplace_back());
    }
  }

  // Once another rank has failed, the first goes on as far as it can. It may come to the same error, and what the rest
  // have sent has then arrived before its memory is freed. Throwing lets it finish its files.
  void await(MPI_Request request) {
    std::array requests{request, watch_};
    for (int index = 1; index != 0 && !has_heard_ && requests[0] != MPI_REQUEST_NULL;) {
      MPI_Waitany(int(requests.size()), requests.data(), &index, MPI_STATUS_IGNORE);
      has_heard_ = index == 1;
    }
    for (const auto start = Clock::now(); requests[0] != MPI_REQUEST_NULL;) {
      int is_done = 0;
      MPI_Test(requests.data(), &is_done, MPI_STATUS_IGNORE);
      is_cut_short_ = is_done == 0 && seconds_since(start) > SECONDS_AFTER_A_FAILURE;
      if (is_cut_short_) throw Error(heard_.message.data());
    }
  }

  static void idle() {
    int has_message = 0;
    MPI_Iprobe(0, FAILURE_TAG, MPI_COMM_WORLD, &has_message, MPI_STATUS_IGNORE);
    std::this_thread::sleep_for(IDLE_PAUSE);
  }

  [[noreturn]] static void end_all(int status, const char* message) {
    std::fflush(stdout);
    std::fprintf(stderr, "error: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
  }

  std::vector<MPI_Request> messages_;
  MPI_Request watch_ = MPI_REQUEST_NULL;  // On the first rank, for a failure.
  Failure heard_;
  bool has_heard_ = false;
  bool is_cut_short_ = false;
  std::shared_ptr<void> context_;
};
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

std::unique_ptr<Launch> join_launch() { return std::make_unique<MpiRanks>(); }

}  // namespace octosph::mpi
