#include "bodies/island.h"

#include <algorithm>
#include <limits>

namespace octosph::bodies {

std::vector<std::uint32_t> Island::free_bodies() const {
  std::vector<std::uint32_t> members;
  SolidPair last;
  for (const Row& row : rows) {
    if (row.contact->pair == last) continue;
    last = row.contact->pair;
    members.push_back(last.a);
    if (bodies[last.b].is_free()) members.push_back(last.b);
  }
  std::ranges::sort(members);
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

void Island::weigh(Row& row) const {
  const Contact& contact = *row.contact;
  const Matrix axes = axes_around(contact.normal);
  Matrix answers{};
  const auto add_answers = [&](const Body& body, Vec3 lever) {
    if (!body.is_free()) return;
    for (int axis = 0; axis < 3; ++axis)
      answers[axis] += velocity_at(body.mobility * impulse_at(lever, axes[axis]), lever);
  };
  add_answers(bodies[contact.pair.a], contact.lever_a);
  add_answers(bodies[contact.pair.b], contact.lever_b);
  double unlinked = 0;
  if (is_linked(contact.pair)) {
    unlinked = trace(answers * transposed(axes));
    for (int axis = 0; axis < 3; ++axis) answers[axis] = linked_answer(contact, axes[axis]);
  }

  // One mass for both tangents keeps friction opposed to the sliding. It is the lightest, so that nothing overshoots.
  const double along_x = dot(answers[0], axes[0]);
  const double along_y = dot(answers[1], axes[1]);
  const double sliding = (along_x + along_y) / 2 + length(Vec3{(along_x - along_y) / 2, dot(answers[0], axes[1]), 0});
  const double normal = dot(answers[2], axes[2]);
  const double locked = 1e-6 * (sliding + normal) + 1e-10 * unlinked;
  row.is_weighed = true;
  row.answer_to_normal = answers[2];
  row.normal_mass = normal > locked ? 1 / normal : 0;
  row.sliding_mass = sliding > locked ? 1 / sliding : 0;
}

Vec3 Island::linked_answer(const Contact& contact, Vec3 impulse) const {
  std::vector<Twist> changes(bodies.size());
  Island{bodies, {}, changes, linkages}.apply(contact, impulse);
  return relative_velocity(contact, changes[contact.pair.a], changes[contact.pair.b]) - contact.belt;
}

void Island::apply(const Contact& contact, Vec3 impulse) const {
  if (is_linked(contact.pair)) {
    for (const auto& [solid, own] : {std::pair(contact.pair.a, impulse_at(contact.lever_a, -impulse)),
                                     std::pair(contact.pair.b, impulse_at(contact.lever_b, impulse))}) {
      if (const Linkage* linkage = linkage_of(solid)) {
        linkage->push(solid, own, twists);
      } else {
        twists[solid] = twists[solid] + bodies[solid].mobility * own;
      }
    }
    return;
  }
  twists[contact.pair.a] =
      twists[contact.pair.a] - bodies[contact.pair.a].mobility * impulse_at(contact.lever_a, impulse);
  if (!bodies[contact.pair.b].is_free()) return;
  twists[contact.pair.b] =
      twists[contact.pair.b] + bodies[contact.pair.b].mobility * impulse_at(contact.lever_b, impulse);
}

// Negative while more of the present impulses would bring the solution nearer.
double Island::excess() const {
  double sum = 0;
  for (const Row& row : rows) {
    if (row.impulse == Vec3{}) continue;
    sum += dot(row.impulse, velocity_of(row) + row.allowed_approach * row.contact->normal);
  }
  return sum;
}

void Island::warm_start() const {
  const double before = excess();
  for (const Row& row : rows) {
    if (row.impulse != Vec3{}) apply(*row.contact, row.impulse);
  }
  const double after = excess();
  if (after <= 0) return;
  const double share = before < 0 ? before / (before - after) : 0;
  for (Row& row : rows) {
    if (row.impulse != Vec3{}) apply(*row.contact, (share - 1) * row.impulse);
    row.impulse = share * row.impulse;
  }
}

// Returns the square of the largest correction, as a speed.
double Island::sweep(bool backwards) const {
  double largest = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    Row& row = rows[backwards ? rows.size() - 1 - index : index];
    const Vec3 normal = row.contact->normal;
    Vec3 velocity = velocity_of(row);
    const double spare_speed = dot(velocity, normal) + row.allowed_approach;
    if (spare_speed >= 0 && row.impulse == Vec3{}) continue;
    if (!row.is_weighed) weigh(row);

    const double pressed = dot(row.impulse, normal);
    const double pressing = row.normal_mass > 0 ? std::max(pressed - row.normal_mass * spare_speed, 0.0) : 0;

    velocity += (pressing - pressed) * row.answer_to_normal;
    Vec3 drag = row.impulse - row.sliding_mass * velocity;
    drag = drag - dot(drag, normal) * normal;
    const double most_drag = row.friction * pressing;
    if (squared(drag) > most_drag * most_drag) drag = drag * (most_drag / length(drag));

    const Vec3 impulse = pressing * normal + drag;
    apply(*row.contact, impulse - row.impulse);
    largest = std::max(largest, squared(impulse - row.impulse) * squared(row.answer_to_normal));
    row.impulse = impulse;
  }
  for (Linkage* linkage : stopping) largest = std::max(largest, linkage->sweep_stops(twists));
  return largest;
}

double Island::relax(std::size_t most_sweeps, double tolerance) const {
  double error = std::numeric_limits<double>::infinity();
  // Always going one way would set a pile swaying.
  for (std::size_t done = 0; done < most_sweeps && error > tolerance; ++done) error = std::sqrt(sweep(done % 2 == 1));
  return error;
}

}  // namespace octosph::bodies
