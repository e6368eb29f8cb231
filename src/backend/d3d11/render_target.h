#pragma once

#include "backend/d3d11/api.h"
#include "octosph/renderer.h"

namespace octosph {

/// A window's swap chain or an off-screen texture, with the shaders that draw a picture on it.
class RenderTarget {
 public:
  /// `window` is an HWND, or null.
  RenderTarget(const Gpu& gpu, void* window, int width, int height);

  void show(const Picture& picture);
  [[nodiscard]] Picture read() const;

 private:
  const Gpu& gpu_;
  int width_;
  int height_;
  Com<IDXGISwapChain> swap_chain_;
  Com<ID3D11Texture2D> texture_;
  Com<ID3D11RenderTargetView> view_;
  Com<ID3D11VertexShader> vertex_shader_;
  Com<ID3D11PixelShader> pixel_shader_;
  Com<ID3D11SamplerState> sampler_;
};

}  // namespace octosph
