#include "checkpoint/checkpoint.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "checkpoint/shared_checkpoint.h"
#include "core/file.h"

namespace octosph::checkpoint {
namespace {

static_assert(std::endian::native == std::endian::little, "checkpoints are little-endian");

constexpr std::uint64_t CHECKSUM_BYTES = sizeof(std::uint32_t);
constexpr std::uint64_t CHECKED_AT_ONCE = 1 << 20;
constexpr std::size_t MOST_SECTIONS = 10'000;
constexpr std::uint64_t RECORD_BYTES = 16;

bool has_particle_records(std::string_view section) {
  constexpr auto names =
      std::to_array<std::string_view>({"particles.cells", "particles.places", "particles.velocities",
                                       "particles.details", "particles.accelerations", "particles.high_ids"});
  return section.starts_with("particles.scalars.") || std::ranges::count(names, section) > 0;
}

// In bytes. The last rank gets any broken record, for restoring to refuse.
Ranks::Part own_part_of(const Ranks& ranks, std::string_view section, std::uint64_t size) {
  if (!has_particle_records(section)) return {0, size};
  const Ranks::Part records = ranks.part_of(size / RECORD_BYTES);
  return {records.first * RECORD_BYTES, ranks.rank() + 1 == ranks.count() ? size : records.end * RECORD_BYTES};
}

std::uint32_t crc_after(std::uint32_t crc, std::string_view bytes) {
  return std::uint32_t(crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// Takes from a stream no more than it holds, whatever a length in it says.
class Bytes {
 public:
  Bytes(std::istream& stream, std::uint64_t size) : stream_(stream), left_(size) { stream_.seekg(0); }

  [[nodiscard]] std::uint64_t left() const { return left_; }

  std::string take(std::uint64_t count) {
    use(count);
    std::string bytes(count, '\0');
    if (!stream_.read(bytes.data(), std::streamsize(count))) throw InputError("cannot be read");
    return bytes;
  }

  void skip(std::uint64_t count) {
    use(count);
    if (count > 0) stream_.seekg(std::streamoff(count), std::ios::cur);
  }

  template <class Number>
  Number number() {
    Number value{};
    std::memcpy(&value, take(sizeof(value)).data(), sizeof(value));
    return value;
  }

 private:
  void use(std::uint64_t count) {
    if (count > left_) throw DamagedCheckpoint("is cut short");
    left_ -= count;
  }

  std::istream& stream_;
  std::uint64_t left_;
};

// Before anything is believed, so that a flipped bit is taken neither for a later version nor for a vast length.
void check_sum(Bytes bytes) {
  if (bytes.take(CHECKPOINT_MAGIC.size()) != CHECKPOINT_MAGIC)
    throw DamagedCheckpoint("is not a checkpoint, or is damaged");
  std::uint32_t crc = crc_after(0, CHECKPOINT_MAGIC);
  while (bytes.left() > CHECKSUM_BYTES) {
    crc = crc_after(crc, bytes.take(std::min(bytes.left() - CHECKSUM_BYTES, CHECKED_AT_ONCE)));
  }
  if (bytes.number<std::uint32_t>() != crc) throw DamagedCheckpoint("is damaged or cut short: its checksum is wrong");
}

void write_sections(Ranks& ranks, std::ostream& stream, const Checkpoint& checkpoint) {
  std::uint32_t crc = 0;
  const auto put = [&](std::string_view bytes) {
    crc = crc_after(crc, bytes);
    stream << bytes;
  };
  const auto put_number = [&](auto value) { put(as_characters(std::as_bytes(std::span(&value, 1)))); };
  put(CHECKPOINT_MAGIC);
  put_number(CHECKPOINT_VERSION);
  for (const auto& [name, contents] : checkpoint) {
    const std::uint64_t own_size = contents.size();
    const std::vector<std::uint64_t> sizes =
        has_particle_records(name) ? ranks.gather(own_size) : std::vector{own_size};
    put_number(std::uint8_t(name.size()));
    put(name);
    put_number(std::reduce(sizes.begin(), sizes.end()));
    put(contents);
    std::string records;
    for (std::size_t rank = 1; rank < sizes.size(); ++rank) {
      records.resize(sizes[rank]);
      ranks.receive({int(rank), records.data(), records.size()});
      ranks.await_messages();
      put(records);
    }
  }
  put_number(crc);
}

Checkpoint read_sections(const Ranks& ranks, std::istream& stream, std::uint64_t size) {
  if (ranks.is_first()) check_sum(Bytes(stream, size));
  Bytes bytes(stream, size - CHECKSUM_BYTES);
  bytes.take(CHECKPOINT_MAGIC.size());
  if (const auto version = bytes.number<std::uint32_t>(); version != CHECKPOINT_VERSION) {
    throw InputError(fmt::format("has format version {}, and this release reads {}; use a later OctoSPH", version,
                                 CHECKPOINT_VERSION));
  }
  Checkpoint checkpoint;
  while (bytes.left() > 0) {
    std::string name = bytes.take(bytes.number<std::uint8_t>());
    const auto length = bytes.number<std::uint64_t>();
    const Ranks::Part part = own_part_of(ranks, name, length);
    bytes.skip(part.first);
    std::string contents = bytes.take(part.size());
    bytes.skip(length - part.end);
    if (!checkpoint.emplace(std::move(name), std::move(contents)).second || checkpoint.size() > MOST_SECTIONS) {
      throw DamagedCheckpoint("has a section twice, or too many");
    }
  }
  return checkpoint;
}

}  // namespace

void write_checkpoint(std::ostream& stream, const Checkpoint& checkpoint) {
  write_sections(Ranks::alone(), stream, checkpoint);
}

void write_checkpoint(const std::filesystem::path& file, const Checkpoint& checkpoint) {
  write_checkpoint(Ranks::alone(), file, checkpoint);
}

void write_checkpoint(Ranks& ranks, const std::filesystem::path& file, const Checkpoint& own) {
  write_file_durably(file, [&](std::ostream& stream) { write_sections(ranks, stream, own); });
}

void send_records(Ranks& ranks, const Checkpoint& own) {
  for (const auto& [name, contents] : own) {
    if (!has_particle_records(name)) continue;
    ranks.gather(std::uint64_t(contents.size()));
    ranks.send({0, contents.data(), contents.size()});
    ranks.await_messages();
  }
}

Checkpoint read_checkpoint(std::istream& stream, std::uint64_t size) {
  return read_sections(Ranks::alone(), stream, size);
}

Checkpoint read_checkpoint(const std::filesystem::path& file) { return read_checkpoint(Ranks::alone(), file); }

Checkpoint read_checkpoint(const Ranks& ranks, const std::filesystem::path& file) {
  const auto named = [&](const std::exception& error) { return fmt::format("{}: {}", file.string(), error.what()); };
  try {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    if (error) throw InputError("cannot be read: " + error.message());
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw InputError("cannot be read: " + std::generic_category().message(errno));
    return read_sections(ranks, stream, size);
  } catch (const DamagedCheckpoint& error) {
    throw DamagedCheckpoint(named(error));
  } catch (const InputError& error) {
    throw InputError(named(error));
  }
}

}  // namespace octosph::checkpoint
