#pragma once

#include <memory>

#include "octosph/renderer.h"

namespace octosph {

/// A Direct3D 11 pipeline that draws pictures to a window's swap chain, or off screen.
class Screen {
 public:
  /// `window` is an HWND, or null. Throws Error if there is no device.
  Screen(void* window, int width, int height);
  ~Screen();

  /// Draws the picture over the whole target, and presents it if there is a window.
  void show(const Picture& picture);

  /// What an off-screen target holds.
  [[nodiscard]] Picture read() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph
