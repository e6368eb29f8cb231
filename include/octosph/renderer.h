// Pictures of frames, as docs/pictures.md describes them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "octosph/backend.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< sRGB, three bytes a pixel, top row first.
};

class Renderer {
 public:
  /// Reads the scene's meshes, and frames the camera from the first frame. `centers` are those of the SceneReport.
  /// The water style runs on CUDA if `options` leads there, and on the CPU otherwise. Throws InputError.
  Renderer(const Scene& scene, const std::vector<Vec3>& centers, const Frame& first,
           const BackendOptions& options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Takes another camera, or frames one, and the size, style and colours of `output`. Throws InputError.
  void look(const std::optional<Camera>& camera, const Output& output);

  [[nodiscard]] Camera camera() const;

  /// Several threads may call it at once.
  [[nodiscard]] Picture draw(const Frame& frame) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph
