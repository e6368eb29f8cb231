#include "sph/viscosity/implicit_viscosity.h"

#include <algorithm>
#include <cmath>

#include "sph/particles/copy_records.h"
#include "sph/viscosity/shear_descend.h"
#include "sph/viscosity/shear_force.h"
#include "sph/viscosity/shear_spin.h"
#include "sph/viscosity/shear_turn.h"

namespace octosph::sph {
namespace {

// The residual's root mean square ends under all of these: in spacings a step, over what gravity gives, over its first.
constexpr double MOST_RESIDUAL = 1e-5;
constexpr double GRAVITY_SHARE = 1e-3;
constexpr double FIRST_SHARE = 0.1;

constexpr int MAX_CG_ITERATIONS = 3000;

// Of Picard's, in one step. The next step goes on from there.
constexpr int MOST_VISCOUS_SOLVES = 6;

// Sums may be added in fixed point, so each is scaled to about this, and a curvature to at most about this.
constexpr double SUM_SIZE = 1e3;
constexpr double CURVATURE_SIZE = 1e7;

// Under this a squared residual is rounding, and its inverse would overflow a float.
constexpr double NO_RESIDUAL = 1e-30;

double explicit_step_of(std::span<const Liquid> liquids, double body_compliance) {
  double fastest = 0;
  for (const Liquid& liquid : liquids) {
    fastest = std::max(fastest, liquid.viscosity * std::max<double>(liquid.inverse_mass, body_compliance / 2));
  }
  return VISCOUS_STEP / fastest;
}

// A particle's weights sum to about this, for each unit of viscosity.
constexpr float SHEAR_DIAGONAL = 8;

// The residual's square, and its product with the preconditioned one.
struct Squares {
  double plain = 0;
  double weighted = 0;
};

// Conjugate gradients on the equations of sph/viscosity/shear.h. Free bodies are unknowns too.
class ConjugateGradients {
 public:
  ConjugateGradients(Particles& particles, Boundary& boundary, Buffer<BodyState>& body_directions, float dt,
                     bool is_preconditioned, Velocity* predictions)
      : particles_(particles),
        boundary_(boundary),
        body_directions_(body_directions),
        dt_(dt),
        stiffness_(is_preconditioned ? SHEAR_DIAGONAL * dt : 0),
        predictions_(predictions) {}

  Squares start(const Velocity* guess) {
    aim(guess, guess, 0);
    find_left_sides(states_, 1, 0);
    if (boundary_.solids.any_free() && boundary_.has_contacts()) {
      on_host_ = with_reactions(states_);
      for (const BodyState& body : on_host_) {
        rows_.push_back({.twist = twist_of(body), .residual = dt_ * load_of(body)});
      }
    } else {
      body_directions_.assign(std::vector<BodyState>(states_.capacity()));
    }
    const Totals first = descend_particles(true, 1, {});
    const auto scale = [&](int slot) { return 1 / std::max<double>(first.float_maximum(slot), NO_RESIDUAL); };
    return descend(0, {scale(0), scale(1)});
  }

  void turn(double kept) {
    aim(residuals_.data(), directions_.data(), kept, stiffness_);
    for (BodyRow& row : rows_) row.direction = row.residual + kept * row.direction;
    moves_ = answers_to(&BodyRow::direction);
    for (std::size_t solid = 0; solid < rows_.size(); ++solid) set_twist(on_host_[solid], moves_[solid]);
    if (!rows_.empty()) body_directions_.assign(on_host_);
  }

  // The direction times its left side.
  double curvature(double scale) {
    find_left_sides(body_directions_, 0, scale);
    double sum = particles_.take_totals().sum[0] / scale;
    if (rows_.empty()) return sum;
    const std::vector<BodyState> bodies = with_reactions(body_directions_);
    for (std::size_t solid = 0; solid < rows_.size(); ++solid) {
      BodyRow& row = rows_[solid];
      row.left_side = row.direction - dt_ * load_of(bodies[solid]);
      sum += dot(moves_[solid], row.left_side);
    }
    return sum;
  }

  Squares descend(double step_size, Squares scale) {
    const Totals totals = descend_particles(false, step_size, scale);
    Squares sums{totals.sum[0] / scale.plain, totals.sum[1] / scale.weighted};
    for (std::size_t solid = 0; solid < moves_.size(); ++solid) {
      BodyRow& row = rows_[solid];
      row.twist = row.twist + step_size * moves_[solid];
      row.residual = row.residual - step_size * row.left_side;
    }
    const std::vector<Twist> answers = answers_to(&BodyRow::residual);
    for (std::size_t solid = 0; solid < rows_.size(); ++solid) {
      const double squared = dot(answers[solid], rows_[solid].residual);
      sums = {sums.plain + squared, sums.weighted + squared};
    }
    return sums;
  }

  // Gives the free bodies their twists. Returns the load on each solid.
  std::vector<Twist> finish() {
    for (std::size_t solid = 0; solid < rows_.size(); ++solid) set_twist(on_host_[solid], rows_[solid].twist);
    if (!rows_.empty()) states_.assign(on_host_);
    std::vector<Twist> loads;
    if (!boundary_.has_contacts()) return loads;
    aim(predictions_, predictions_, 0);
    find_left_sides(states_, 1, 0);
    particles_.device.drop_totals();
    for (const BodyState& body : with_reactions(states_)) loads.push_back(load_of(body));
    for (std::size_t solid = 0; solid < rows_.size(); ++solid) add_impulse(on_host_[solid], dt_ * loads[solid]);
    if (!rows_.empty()) states_.assign(on_host_);
    return loads;
  }

 private:
  // A free body's part of the vectors, as impulses.
  struct BodyRow {
    Twist twist;
    Twist residual;
    Twist direction{};
    Twist left_side{};
  };

  [[nodiscard]] std::vector<Twist> answers_to(Twist BodyRow::*impulse) const {
    if (rows_.empty()) return {};
    std::vector<Twist> impulses(rows_.size());
    std::ranges::transform(rows_, impulses.begin(), impulse);
    return boundary_.solids.answers_to(impulses);
  }

  void aim(const Velocity* fresh, const Velocity* last, double kept, float stiffness = 0) {
    Scratch<Velocity> next = particles_.borrow<Velocity>();
    particles_.run(ShearTurn{.kept = float(kept),
                             .stiffness = stiffness,
                             .residuals = fresh,
                             .last_directions = last,
                             .viscosities = predictions_,
                             .directions = next.data()});
    directions_ = std::move(next);
  }

  void find_left_sides(const Buffer<BodyState>& bodies, float belt_share, double scale) {
    const Scratch<Spin> spins = particles_.borrow<Spin>();
    boundary_.run(ShearSpin{.belt_share = belt_share,
                            .directions = directions_.data(),
                            .body_states = bodies.data(),
                            .spins = spins.data()});
    boundary_.run(ShearForce{.dt = dt_,
                             .belt_share = belt_share,
                             .sum_scale = float(scale),
                             .directions = directions_.data(),
                             .spins = spins.data(),
                             .body_states = bodies.data(),
                             .left_sides = left_sides_.data(),
                             .contact_forces = boundary_.given_forces().data()});
  }

  Totals descend_particles(bool is_first, double step_size, Squares scale) {
    particles_.run(ShearDescend{.is_first = uint(is_first),
                                .step_size = float(step_size),
                                .stiffness = stiffness_,
                                .sum_scale = float(scale.plain),
                                .weighted_scale = float(scale.weighted),
                                .directions = directions_.data(),
                                .left_sides = left_sides_.data(),
                                .predictions = predictions_,
                                .residuals = residuals_.data()});
    return particles_.take_totals();
  }

  std::vector<BodyState> with_reactions(Buffer<BodyState>& bodies) {
    boundary_.react(bodies, {.kind = GIVEN_FORCE}, 0);
    return boundary_.solids.read(bodies);
  }

  Particles& particles_;
  Boundary& boundary_;
  Buffer<BodyState>& states_ = boundary_.solids.states();
  Buffer<BodyState>& body_directions_;
  float dt_;
  float stiffness_;
  Velocity* predictions_;
  Scratch<Velocity> directions_;
  Scratch<Velocity> residuals_ = particles_.borrow<Velocity>();
  Scratch<LeftSide> left_sides_ = particles_.borrow<LeftSide>();
  std::vector<BodyRow> rows_;  // One per solid, or none if no free body is wet.
  std::vector<Twist> moves_;   // What their directions give them.
  std::vector<BodyState> on_host_;
};

double small_enough(const Step& step, double count, double first_residual) {
  const double dt = step.dt;
  const double gravity = length(step.gravity);
  const double most = std::min(MOST_RESIDUAL / dt, gravity > 0 ? GRAVITY_SHARE * gravity * dt : HUGE_VAL);
  return std::max(std::min(most * most * count, FIRST_SHARE * FIRST_SHARE * first_residual), NO_RESIDUAL);
}

}  // namespace

ImplicitViscosity::ImplicitViscosity(Particles& particles, Boundary& boundary, std::span<const Liquid> liquids,
                                     std::span<const FlowCurve> curves)
    : particles_(particles), boundary_(boundary), body_compliance_(boundary.solids.compliance()) {
  if (!curves.empty()) rheology_.emplace(particles, boundary, curves);
  set_liquids(liquids, curves);
}

void ImplicitViscosity::set_liquids(std::span<const Liquid> liquids, std::span<const FlowCurve> curves) {
  explicit_step_ = explicit_step_of(liquids, body_compliance_);
  // The explicit force is right only on average over a packing, which will do for a viscosity below the damping.
  const auto matters = [&](const Liquid& liquid) {
    return liquid.viscosity * liquid.inverse_mass > boundary_.state().damping;
  };
  is_always_implicit_ = !curves.empty() || std::ranges::any_of(liquids, matters);
  if (rheology_) rheology_->set_curves(curves);
}

bool ImplicitViscosity::solve(const Step& step, Velocity* predictions) {
  loads_.clear();
  if (!boundary_.is_viscosity_implicit || particles_.total() == 0) return true;
  if (rheology_) return solve_nonlinear(step, *rheology_, predictions);
  return solve_linear(step, particles_.of(VELOCITIES), predictions);
}

// It solves again, from the same start, while the stresses show that the viscosities were too high.
bool ImplicitViscosity::solve_nonlinear(const Step& step, Rheology& rheology, Velocity* predictions) {
  const auto copy = [&](const Velocity* from, Velocity* to) {
    particles_.run(
        CopyRecords{.sources = reinterpret_cast<const uint4*>(from), .targets = reinterpret_cast<uint4*>(to)});
  };
  const Scratch<Velocity> right_sides = particles_.borrow<Velocity>();
  copy(predictions, right_sides.data());
  Buffer<BodyState>& states = boundary_.solids.states();
  const std::vector<BodyState> bodies = states.read(boundary_.touches_free() ? states.capacity() : 0);
  const Velocity* guess = particles_.of(VELOCITIES);
  for (int solves = 1;; ++solves) {
    rheology.renew_drags(predictions);
    const bool has_converged = solve_linear(step, guess, predictions);
    if (rheology.renew(predictions) || solves == MOST_VISCOUS_SOLVES) return has_converged;
    guess = rheology.renewed();
    copy(right_sides.data(), predictions);
    rheology.give_viscosities(predictions);
    if (!bodies.empty()) states.assign(bodies);
  }
}

bool ImplicitViscosity::solve_linear(const Step& step, const Velocity* guess, Velocity* predictions) {
  // A plug is thousands of times as viscous as the liquid beside it.
  ConjugateGradients gradients(particles_, boundary_, body_directions_, step.dt, rheology_.has_value(), predictions);
  Squares squares = gradients.start(guess);
  const double goal = small_enough(step, double(particles_.total()), squares.plain);
  const double stiffness = std::max(step.dt / explicit_step_, 1.0);
  double kept = 0;
  for (int done = 0; squares.plain > goal && done < MAX_CG_ITERATIONS; ++done) {
    gradients.turn(kept);
    const double curvature = gradients.curvature(CURVATURE_SIZE / (squares.weighted * stiffness));
    if (!(curvature > 0)) break;
    const Squares next = gradients.descend(
        squares.weighted / curvature, {SUM_SIZE / squares.plain, SUM_SIZE / std::max(squares.weighted, NO_RESIDUAL)});
    kept = next.weighted / std::exchange(squares, next).weighted;
  }
  loads_ = gradients.finish();
  return squares.plain <= goal;
}

void ImplicitViscosity::serialize(checkpoint::Archive& archive) {
  bool is_explicit = !boundary_.is_viscosity_implicit;
  archive("step.explicit_viscosity", is_explicit);
  boundary_.is_viscosity_implicit = !is_explicit;
  checkpoint::Archive history = archive.optional();
  history.length("viscosity.count", loads_);
  history.each("viscosity.loads", loads_, std::identity{});
}

}  // namespace octosph::sph
