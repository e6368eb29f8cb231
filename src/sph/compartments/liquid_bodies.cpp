#include "sph/compartments/liquid_bodies.h"

#include <array>
#include <set>

#include "geometry/disjoint_sets.h"

namespace octosph::sph {
namespace {

constexpr uint NO_PIECE = 0xffffffffu;

// A rank's pieces of the bodies that may be sealed.
struct Pieces {
  std::vector<LiquidBody> pieces;
  std::vector<uint> numbers;  // For each particle, and then each copy in the halo, its piece or NO_PIECE.
};

using Link = std::array<uint, 2>;  // Of two pieces.

geometry::DisjointSets linked_by(const tree::ListReader& lists, uint count, uint halo) {
  geometry::DisjointSets sets(count + halo);
  for (uint i = 0; i < count; ++i) {
    for (uint batch = 0; batch < batch_count(lists.length(i)); ++batch) {
      const uint4 four = lists.batch(i, batch);
      for (const uint j : {four.x, four.y, four.z, four.w}) {
        if (j < i || j >= count) sets.merge(i, j);
      }
    }
  }
  return sets;
}

Pieces own_pieces(Particles& particles, const Boundary& boundary) {
  const uint count = particles.count();
  const uint with_halo = count + particles.halo_count();
  geometry::DisjointSets sets = linked_by(particles.tree().read_lists(count).reader(), count, particles.halo_count());
  const std::vector<Surroundings> surroundings = particles.surroundings.read(count);
  const std::vector<OpenFace> faces = boundary.read_open_faces();
  std::vector<LiquidBody> by_root(with_halo);
  for (uint i = 0; i < count; ++i) {
    const bool is_open = surroundings[i].exposure > 0 || (!faces.empty() && faces[i].holds_pressure != 0);
    by_root[sets.root(i)].add({1, surroundings[i].density, uint(is_open)});
  }
  std::vector<bool> goes_on(with_halo);
  for (uint copy = count; copy < with_halo; ++copy) goes_on[sets.root(copy)] = true;

  Pieces found{.pieces = {}, .numbers = std::vector<uint>(with_halo, NO_PIECE)};
  for (uint root = 0; root < with_halo; ++root) {
    if (by_root[root].size == 0 || !(goes_on[root] || by_root[root].is_sealed())) continue;
    found.numbers[root] = uint(found.pieces.size());
    found.pieces.push_back(by_root[root]);
  }
  for (uint i = 0; i < with_halo; ++i) found.numbers[i] = found.numbers[sets.root(i)];
  return found;
}

// A copy in the halo lies in a piece of this rank, and its original in one of another.
std::vector<Link> links_through_halo(Particles& particles, std::span<const uint> numbers) {
  if (!particles.ranks.are_several()) return {};
  std::vector<uint4> records(particles.count());
  std::ranges::transform(numbers.first(records.size()), records.begin(),
                         [](uint number) { return uint4(number, 0, 0, 0); });
  Scratch<uint4> shared = particles.borrow<uint4>();
  shared.bits().assign(records);
  particles.renew_halo(shared.data());
  shared.bits().read_into(records, numbers.size());
  std::set<Link> links;
  for (std::size_t copy = particles.count(); copy < numbers.size(); ++copy) {
    if (numbers[copy] != NO_PIECE && records[copy].x != NO_PIECE) links.insert({numbers[copy], records[copy].x});
  }
  return particles.ranks.join(std::vector(links.begin(), links.end()));
}

}  // namespace

SealedBodies find_sealed_bodies(Particles& particles, const Boundary& boundary) {
  Ranks& ranks = particles.ranks;
  auto [pieces, numbers] = own_pieces(particles, boundary);
  const std::vector<std::uint64_t> counts = ranks.gather(std::uint64_t(pieces.size()));
  const auto earlier = uint(ranks.sum_before(counts));
  for (uint& number : numbers) number += number != NO_PIECE ? earlier : 0;
  pieces = ranks.join(pieces, counts);

  geometry::DisjointSets sets(pieces.size());
  for (const auto [piece, other] : links_through_halo(particles, numbers)) sets.merge(piece, other);
  std::vector<LiquidBody> by_root(pieces.size());
  for (uint piece = 0; piece < pieces.size(); ++piece) by_root[sets.root(piece)].add(pieces[piece]);

  SealedBodies sealed;
  std::vector<uint> of_root(pieces.size());
  for (uint root = 0; root < pieces.size(); ++root) {
    if (!by_root[root].is_sealed()) continue;
    sealed.bodies.push_back(by_root[root]);
    of_root[root] = uint(sealed.bodies.size());
  }
  numbers.resize(particles.count());
  for (uint& number : numbers) number = number != NO_PIECE ? of_root[sets.root(number)] : 0;
  sealed.numbers = std::move(numbers);
  return sealed;
}

}  // namespace octosph::sph
