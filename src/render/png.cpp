#include "render/png.h"

#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace {

// In place of stb's own compressor, which is written for brevity. stb frees the result.
unsigned char* compress_quickly(const unsigned char* bytes, int size, int* compressed_size, int /*quality*/) {
  constexpr int LEVEL = 3;
  uLongf room = compressBound(size);
  auto* compressed = static_cast<unsigned char*>(std::malloc(room));
  if (compressed == nullptr || compress2(compressed, &room, bytes, size, LEVEL) != Z_OK) {
    std::free(compressed);
    return nullptr;
  }
  *compressed_size = int(room);
  return compressed;
}

}  // namespace

#define STBIW_ZLIB_COMPRESS compress_quickly
#define STBIW_CRC32(bytes, size) crc32(0, bytes, size)
#define STBI_WRITE_NO_STDIO
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

namespace octosph {

std::vector<std::uint8_t> encode_png(const Picture& picture) {
  // Trying every filter on every row would take longer than compressing. The setting is this file's own copy.
  [[maybe_unused]] static const int no_filter = stbi_write_force_png_filter = 0;
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(&std::free)> bytes(
      stbi_write_png_to_mem(picture.pixels.data(), 0, picture.width, picture.height, 3, &size), std::free);
  if (!bytes) throw std::bad_alloc();
  return {bytes.get(), bytes.get() + size};
}

}  // namespace octosph
