// Joins the particles to the levels of sph/multigrid/elements.h.
#pragma once

#include <memory>

#include "sph/multigrid/levels.h"
#include "sph/particles/particles.h"

namespace octosph::sph {

class Multigrid {
 public:
  /// `worlds` are as for Levels.
  Multigrid(Particles& particles, uint worlds);

  /// For the particles as they are sorted now. The arrays have to last while it is used.
  void build(const Local* pressures, const Row* rows);

  /// Solves roughly for the rows' residuals. That is a symmetric, positive map.
  void solve();

  /// As `Particles::run`, and it gives the pass the rows, the first level's solution, and each particle's element.
  template <class Pass>
  void run(Pass pass, std::optional<uint> indices = {}) {
    pass.shape = first().shape;
    if constexpr (requires { pass.order; }) pass.order = order_;
    if constexpr (requires { pass.rows; }) pass.rows = rows_;
    if constexpr (requires { pass.owners; }) pass.owners = owners_.data();
    if constexpr (requires { pass.solutions; }) pass.solutions = first().solutions.data();
    particles_.run(pass, indices);
  }

 private:
  [[nodiscard]] Levels::Level& first() { return levels_->first(); }
  void list_first_level();

  Particles& particles_;
  Device& device_ = particles_.device;
  const Local* pressures_ = nullptr;
  const Row* rows_ = nullptr;
  const uint* order_ = nullptr;
  Buffer<uint> owners_{device_};
  std::unique_ptr<Levels> levels_;
};

}  // namespace octosph::sph
