#include <cmath>
#include <deque>

#include "backend/backends.h"
#include "backend/d3d11/buffers.h"
#include "backend/d3d11/count_digits.h"
#include "backend/d3d11/count_rows.h"
#include "backend/d3d11/list_neighbors.h"
#include "backend/d3d11/move_by_digit.h"
#include "backend/d3d11/pipeline.h"
#include "backend/d3d11/scan_tiles.h"
#include "backend/d3d11/sum_tiles.h"
#include "backend/kernels.h"
#include "octosph/error.h"
#include "tree/search_job.h"

namespace octosph::backend {
namespace {

// Threads to a dispatch. A longer pass is submitted slice by slice, to stay far from Windows' two-second watchdog.
constexpr uint SLICE = 1u << 19;
static_assert(SLICE / GROUP_SIZE <= D3D11_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION);

// Room for 48 neighbors, which liquid hardly ever exceeds. If it does, the search walks again with exact room.
constexpr uint EVEN_ROWS = 12;

// An adapter with less of its own is an integrated one, which works in the system's memory.
constexpr std::uint64_t LEAST_DISCRETE_MEMORY = 900u << 20;

constexpr UINT MICROSOFT_VENDOR = 0x1414;
constexpr UINT MESA_VENDOR = 0x10005;

DeviceInfo describe(const Gpu& gpu) {
  const DXGI_ADAPTER_DESC adapter = gpu.description();
  std::string name = name_of(adapter);
  if (adapter.VendorId == MICROSOFT_VENDOR || adapter.VendorId == MESA_VENDOR) name += IN_SOFTWARE;
  const bool is_discrete = adapter.DedicatedVideoMemory >= LEAST_DISCRETE_MEMORY;
  const std::uint64_t memory = adapter.DedicatedVideoMemory + (is_discrete ? 0 : adapter.SharedSystemMemory);
  return {"d3d11", true, name, memory, Backend::d3d11, gpu.number, gpu.buffer_limit_bytes};
}

const StructuredBuffer& buffer_of(const void* handle) { return *static_cast<const StructuredBuffer*>(handle); }

struct Views {
  std::array<ID3D11ShaderResourceView*, LISTS_REGISTER + 3> reads{};
  std::array<ID3D11UnorderedAccessView*, D3D11_PS_CS_UAV_REGISTER_COUNT> writes{};
};

Views views_of(const Shader& shader, const void* pass, const Lists& lists) {
  Views views;
  std::size_t read = 0;
  std::size_t written = 0;
  for (const Binding& binding : shader.bindings) {
    const void* handle = nullptr;
    std::memcpy(&handle, static_cast<const char*>(pass) + binding.offset, sizeof handle);
    if (binding.writes) {
      views.writes[written++] = buffer_of(handle).uav.get();
    } else {
      views.reads[read++] = handle == nullptr ? nullptr : buffer_of(handle).srv.get();
    }
  }
  if (lists.batches != nullptr) {
    views.reads[LISTS_REGISTER] = buffer_of(lists.batches).srv.get();
    views.reads[LISTS_REGISTER + 1] = buffer_of(lists.first_rows).srv.get();
    views.reads[LISTS_REGISTER + 2] = buffer_of(lists.counts).srv.get();
  }
  return views;
}

class D3d11Device final : public Device {
 public:
  explicit D3d11Device(DeviceInfo info) : info_(std::move(info)) { totals_.reserve(1); }

  [[nodiscard]] DeviceInfo info() const override { return info_; }

  std::shared_ptr<void> allocate_shared(std::size_t /*bytes*/) override {
    throw InputError("the d3d11 back end cannot share its memory; take a frame");
  }

  Totals take_totals() override {
    Totals totals;
    if (!std::exchange(reduced_, false)) return totals;
    Reduction reduction{};
    scalars_.download(gpu(), &reduction, buffer_of(totals_.data()), sizeof reduction);
    std::copy_n(reduction.sum, REDUCED_SUMS, totals.sum.begin());
    std::copy_n(reduction.maximum, REDUCED_MAXIMA, totals.maximum.begin());
    return totals;
  }

  void drop_totals() override { reduced_ = false; }

  void sort_pairs(Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys, Buffer<uint>& spare_values,
                  uint count, int bits) override {
    digit_table_.reserve(std::size_t(DIGITS) * tile_count(count));
    for (uint shift = 0; shift < uint(bits); shift += DIGIT_BITS) {
      const Digit digit{.count = count, .shift = shift, .mask = (1u << min(DIGIT_BITS, uint(bits) - shift)) - 1};
      run(CountDigits{.digit = digit, .keys = keys.data(), .table = digit_table_.data()}, tile_count(count));
      exclusive_scan(digit_table_.data(), (digit.mask + 1) * tile_count(count));
      run(MoveByDigit{.digit = digit,
                      .table = digit_table_.data(),
                      .keys = keys.data(),
                      .values = values.data(),
                      .moved_keys = spare_keys.data(),
                      .moved_values = spare_values.data()},
          count);
      keys.swap(spare_keys);
      values.swap(spare_values);
    }
  }

  void exclusive_scan(uint* values, uint count) override {
    // What is scanned is also counted, by a reduction in floats.
    if (count > 1u << 24) throw Error("Direct3D 11 takes at most 16,777,216 points");
    scan_level(values, count, 0);
  }

  std::uint64_t find_neighbors(const tree::SearchJob& job) override {
    const auto list_neighbors = [&](uint even_rows) {
      run(ListNeighbors{.space = job.space,
                        .queries = job.count,
                        .radius = tree::SEARCH_RADIUS,
                        .even_rows = even_rows,
                        .queries_itself = job.queries_itself(),
                        .radii_vary = job.node_radii != nullptr,
                        .nodes = job.nodes,
                        .node_radii = job.node_radii,
                        .cells = job.cells,
                        .locals = job.locals,
                        .query_cells = job.query_cells,
                        .query_locals = job.query_locals,
                        .first_rows = job.lists.first_rows,
                        .counts = job.lists.counts,
                        .batches = job.lists.batches},
          job.count);
      return uint(take_totals().maximum[0]);
    };
    const std::uint64_t even = std::uint64_t(chunk_count(job.count)) * EVEN_ROWS;
    if (even > job.row_capacity || batch_count(list_neighbors(EVEN_ROWS)) <= EVEN_ROWS) return even;

    run(CountRows{.particles = job.count, .counts = job.lists.counts, .rows = job.lists.first_rows},
        chunk_count(job.count));
    exclusive_scan(job.lists.first_rows, chunk_count(job.count));
    const auto rows = std::uint64_t(std::llround(take_totals().sum[0]));
    if (rows <= job.row_capacity) list_neighbors(0);
    return rows;
  }

 private:
  void scan_level(uint* values, uint count, std::size_t level) {
    const uint tiles = tile_count(count);
    uint* starts = nullptr;
    if (tiles > 1) {
      if (tile_sums_.size() == level) tile_sums_.emplace_back(*this);
      tile_sums_[level].reserve(tiles);
      starts = tile_sums_[level].data();
      run(SumTiles{.count = count, .values = values, .tile_sums = starts}, tiles);
      scan_level(starts, tiles, level + 1);
    }
    run(ScanTiles{.count = count, .tile_starts = starts, .values = values}, tiles);
  }

  void launch(const Kernels& kernels, const void* pass, uint count, const Lists& lists) override {
    if (kernels.d3d11 == nullptr) throw Error("Direct3D 11 cannot run a pass that is written for C++ and CUDA alone");
    const Shader& shader = *kernels.d3d11;
    count *= shader.threads_each;
    const auto groups_for = [](uint threads) { return (threads + GROUP_SIZE - 1) / GROUP_SIZE; };
    Views views = views_of(shader, pass, lists);
    if (shader.reduces) {
      group_reductions_.reserve(groups_for(count));
      views.writes[REDUCTIONS_REGISTER] = buffer_of(group_reductions_.data()).uav.get();
    }
    constants_.set(gpu(), 0, pass, shader.bindings.front().offset);
    bind(shader, views);
    for (uint begin = 0; begin < count; begin += SLICE) {
      if (begin > 0) gpu().context->Flush();
      dispatch(begin, count, groups_for(min(count - begin, SLICE)));
    }
    if (!shader.reduces) return;
    views.writes[0] = buffer_of(totals_.data()).uav.get();
    bind(*add_reductions_shader(), views);
    dispatch(std::exchange(reduced_, true) ? 1 : 0, groups_for(count), 1);
  }

  // Direct3D drops a buffer's read view while its write view is bound, so the old write views go first.
  void bind(const Shader& shader, const Views& views) {
    const Views none;
    ID3D11DeviceContext& context = *gpu().context;
    context.CSSetUnorderedAccessViews(0, UINT(none.writes.size()), none.writes.data(), nullptr);
    context.CSSetShaderResources(0, UINT(views.reads.size()), views.reads.data());
    context.CSSetUnorderedAccessViews(0, UINT(views.writes.size()), views.writes.data(), nullptr);
    context.CSSetShader(pipeline_->load(shader), nullptr, 0);
  }

  void dispatch(uint begin, uint end, uint groups) {
    const std::array range{begin, end};
    range_.set(gpu(), 1, range.data(), sizeof range);
    gpu().context->Dispatch(groups, 1, 1);
  }

  // A read-back waits for all that came before it.
  void finish_work() override {
    Reduction ignored{};
    scalars_.download(gpu(), &ignored, buffer_of(totals_.data()), sizeof ignored);
  }

  void* allocate(std::size_t bytes, std::size_t stride) override { return new StructuredBuffer(gpu(), bytes, stride); }

  void release(void* memory) noexcept override {
    if (!d3d11_driver.is_inherited()) pipeline_->gpu.context->ClearState();
    delete static_cast<StructuredBuffer*>(memory);
  }

  void upload(void* to, const void* from, std::size_t bytes) override { buffer_of(to).upload(gpu(), from, bytes); }

  void download(void* to, const void* from, std::size_t bytes) override {
    staging_.download(gpu(), to, buffer_of(from), bytes);
  }

  void clear(void* memory, std::size_t /*bytes*/) override {
    const std::array<UINT, 4> zeros{};
    gpu().context->ClearUnorderedAccessViewUint(buffer_of(memory).uav.get(), zeros.data());
  }

  [[nodiscard]] const Gpu& gpu() const {
    d3d11_driver.check_usable();
    return pipeline_->gpu;
  }

  DeviceInfo info_;
  std::unique_ptr<Pipeline> pipeline_ = initialize_pipeline(info_.number);
  ConstantBuffer constants_{gpu()};
  ConstantBuffer range_{gpu()};
  StagingBuffer scalars_;
  StagingBuffer staging_;
  Buffer<Reduction> group_reductions_{*this};
  Buffer<Reduction> totals_{*this};
  bool reduced_ = false;
  Buffer<uint> digit_table_{*this};
  std::deque<Buffer<uint>> tile_sums_;
};

}  // namespace

DeviceInfo describe_d3d11(std::optional<int> number) {
  if (d3d11_driver.is_inherited()) return unusable_gpu(Backend::d3d11, d3d11_driver.why_unusable());
  try {
    return describe(Gpu(number));
  } catch (const Error& error) {
    return missing_gpu(Backend::d3d11, error.what());
  }
}

std::vector<DeviceInfo> list_d3d11() {
  std::vector<DeviceInfo> all;
  try {
    all.resize(adapters().size());
  } catch (const Error&) {
    // The description below says why.
  }
  if (all.empty()) return {describe_d3d11({})};
  for (int number = 0; number < std::ssize(all); ++number) {
    all[number] = describe_d3d11(number);
    all[number].number = number;
  }
  return all;
}

std::unique_ptr<Device> open_d3d11(const DeviceInfo& info) { return std::make_unique<D3d11Device>(info); }

}  // namespace octosph::backend
