// The copies that a rank keeps of other ranks' particles: all in the cells beside its own. They follow its own in every
// array, in the order of the curve.
#pragma once

#include "domain/decomposition.h"

namespace octosph::domain {

class Halo {
 public:
  /// The routes are its own from `find` on.
  Halo(Device& device, Decomposition& decomposition, Routes& routes)
      : device_(device), decomposition_(decomposition), routes_(routes) {}

  /// For the rank's own sorted particles.
  void find(const uint4* cells, uint count);

  [[nodiscard]] uint count() const { return routes_.arrivals(); }

  /// Brings the copies in these arrays of records up to date. Null stands for no array.
  void renew(std::span<const void* const> arrays) {
    start(arrays);
    routes_.finish();
  }

  /// The same, and then it runs a pair pass. The interior runs while the copies are on their way.
  template <class Pass>
  void renew_and_run(std::span<const void* const> arrays, const Pass& pass, Lists lists) {
    lists.borders = borders_.data();
    start(arrays);
    device_.run(pass, own_, lists);
    routes_.finish();
    lists.takes_borders = 1;
    device_.run(pass, own_, lists);
  }

 private:
  void start(std::span<const void* const> arrays);

  Device& device_;
  Decomposition& decomposition_;
  Routes& routes_;
  uint own_ = 0;
  Buffer<uint> borders_{device_};
};

}  // namespace octosph::domain
