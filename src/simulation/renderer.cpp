#include "octosph/renderer.h"

#include <utility>

#include "render/framing.h"
#include "render/particle_renderer.h"

namespace octosph {

struct Renderer::State {
  Scene scene;
  StageSet set;
  Frame first;
  Subject subject = find_subject(scene, set, first);
  std::optional<ParticleRenderer> particles{};
};

Renderer::Renderer(const Scene& scene, const std::vector<Vec3>& centers, const Frame& first,
                   const BackendOptions& /*options*/) {
  scene.validate();
  state_ = std::make_unique<State>(State{scene, build_stage_set(scene, centers), first});
  look(scene.camera, scene.output);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::look(const std::optional<Camera>& camera, const Output& output) {
  Scene scene = state_->scene;
  scene.camera = camera;
  scene.output = output;
  scene.validate();
  state_->scene = std::move(scene);
  state_->particles.emplace(state_->scene, state_->set, state_->first, state_->subject);
}

Camera Renderer::camera() const { return state_->particles->camera(); }

Picture Renderer::draw(const Frame& frame) const { return state_->particles->draw(frame); }

}  // namespace octosph
