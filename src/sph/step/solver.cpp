#include "sph/step/solver.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sph/step/stages.h"

namespace octosph::sph {
namespace {

// A lattice is relaxed until its mean error of fill is under this.
constexpr double RELAXED_FILL_ERROR = 0.001;
constexpr int RELAXING_STEPS = 20;

// Relaxing takes steps of this share of the first, in which no velocity has any effect.
constexpr double RELAXING_STEP = 1e-3;

// Liquid in one solid that has a free surface is nearly always one body. With more particles than this, compartments
// are then left to show themselves.
constexpr uint QUICK_TO_LABEL = 100'000;

// A compartment that nobody knows of makes a solve take more iterations than this.
constexpr int HARD_ITERATIONS = 20;

// Liquid may cross an opening by half a spacing in a step.
constexpr double CLOSING_BY_CROSSING = 2.0 / 3;

// In spacings. The sweep could not follow a vertex that went further in a step, which only a fixed one would allow.
constexpr double LONGEST_DEFORMATION = 0.5;

std::vector<std::unique_ptr<Stage>> stages_for(const StageContext& context) {
  std::vector<std::unique_ptr<Stage>> stages;
  for (const auto make : STAGES) {
    if (std::unique_ptr<Stage> stage = make(context)) stages.push_back(std::move(stage));
  }
  return stages;
}

SolverSettings limited_by(SolverSettings settings, std::span<const std::unique_ptr<Stage>> stages) {
  for (const auto& stage : stages)
    settings.max_step = std::min(settings.max_step.value_or(HUGE_VAL), stage->longest_step());
  return settings;
}

}  // namespace

Solver::Solver(Device& device, Problem problem, TreeBuilder builder)
    : units_(problem.units),
      constants_{.gravity = problem.gravity,
                 .tension = highest_tension_of(problem),
                 .cavitation_pressure = problem.cavitation_pressure},
      gravity_record_(std::move(problem.gravity_record)),
      settings_(problem.settings),
      particles_(device, *problem.ranks, units_.coordinates, problem.particles, problem.liquids, builder),
      emitters_(std::move(problem.nozzles), units_),
      solids_(device, *problem.ranks, units_, problem.solids, std::move(problem.bodies), emitters_),
      sums_(problem.worlds, particles_),
      keeper_(sums_.worlds(), particles_, solids_),
      boundary_(particles_, solids_, problem.measured_solids, wall_laws_of(problem)),
      surveyor_(particles_, boundary_, own_acceleration_of(problem)),
      viscosity_(particles_, boundary_, problem.liquids, problem.flow_curves),
      pressure_(particles_, boundary_, viscosity_, compartments_, sums_, problem.settings, problem.surface_points),
      advection_(particles_, boundary_, problem),
      stages_(stages_for({.problem = problem, .particles = particles_, .boundary = boundary_})),
      control_(limited_by(settings_, stages_), problem.gravity_scale,
               problem.ranks->maximum(problem.particles.top_speed(units_.coordinates))),
      watchdog_(problem.settings),
      openings_(std::move(problem.sections), particles_, boundary_, gauges_),
      loads_(problem, units_, particles_, boundary_),
      flows_(problem.measures, sums_, units_, particles_, boundary_) {
  for (const SampleLattice& lattice : problem.measures.lattices)
    field_samplers_.emplace_back(lattice, units_, particles_, boundary_);
  if (gravity_record_) set_gravity(gravity_record_->at(0));
  start(problem);
  keeper_.note_start();
  measure_standing_loads();
  loads_.note_start();
  flows_.measure_standing();
}

StepResult Solver::step(double now, double end, double share, bool is_retry) {
  control_.shorten(coming_limits(now));
  if (solids_.deforming_walls().coming_speed(now, control_.dt()) * control_.dt() > LONGEST_DEFORMATION) {
    control_.back_off();
    return {.is_taken = false};
  }
  if (gravity_record_) set_gravity(gravity_record_->mean(now, end - now));
  const bodies::StepSpan span{.start = now, .dt = control_.dt(), .share = share};
  keeper_.turn_back_free_bodies(span.dt);
  const Step step = step_of(span.dt, share);
  const double seconds = share * span.dt;

  // Find the new pressures and velocities. That changes no particle, so it can be tried again for nothing.
  PressureSolution solution = solve(step, span);
  const int iterations = solution.convergence.iterations;
  const double error = solution.convergence.density_error;
  StepResult result{.iterations = iterations,
                    .density_error = error,
                    .missed = error > settings_.tolerance || !solution.viscosity_converged};
  const Attempt attempt{.missed = result.missed,
                        .error = error,
                        .longest_push = solution.longest_push,
                        .body_push = boundary_.touches_free() ? solids_.longest_push(span.dt) : 0,
                        .is_forced = control_.is_forced(),
                        .is_retry = is_retry};

  if (watchdog_.rejects(attempt)) {
    control_.back_off();
    result.is_taken = false;
    return result;
  }
  loads_.add_pressure(solution.pressures.data(), step.gravity, is_sealed(), solution.imbalances, seconds);
  loads_.add_viscosity(viscosity_.loads(), seconds);
  pressure_.accept(step, solution);
  viscosity_.accept();
  if (solids_.any_moves()) compartments_.admit_air();

  // Move the solids and the liquid.
  HostColumns emitted = emitters_.due_in(now, end, particles_, [&](auto at) { return gauges_.pressures_at(at); });
  openings_.aim(end);
  openings_.admit(seconds, emitted);
  particles_.give_viscosities(emitted);
  flows_.before_move();
  solids_.move(span);
  emitters_.carry(emitted, solids_.housings());
  result.finite = advection_.advect(step, std::move(solution));
  if (result.finite) {
    openings_.release(seconds);
    flows_.after_move(seconds);
    particles_.add(emitted);
  }
  particles_.sort();
  if (!result.finite) return result;
  solids_.draw_back_pistons(end);

  // Look at the new positions. The impulses of collisions with walls are whole, even in a step that is cut short.
  viscosity_.choose_method(control_.longest_next());
  const FlowMeasures flow = surveyor_.survey(step);
  boundary_.push_bodies({.kind = GIVEN_FORCE}, 1);
  boundary_.download(&Body::twist);
  loads_.add({.kind = GIVEN_FORCE}, 1);
  loads_.end_step(seconds);
  compartments_.update(flow, iterations > std::max(HARD_ITERATIONS, settings_.min_iterations));
  for (const auto& stage : stages_) stage->after_step(end - now, flow);
  choose_next_step(attempt, flow);
  return result;
}

PressureSolution Solver::solve(const Step& step, const bodies::StepSpan& span) {
  const double seconds = span.share * span.dt;
  loads_.begin_step();
  solids_.propose(span);
  boundary_.foresee_deformations(span.dt);
  // The corrections read the bodies' accelerations, which must not be those of the last collisions.
  if (boundary_.touches_free()) solids_.upload(&Body::trial);

  const std::vector<Twist> corrections = pressure_.surface_corrections(step);
  solids_.push_trials(corrections, span.dt);
  loads_.add(corrections, seconds);
  if (solids_.any_moves()) solids_.upload(&Body::trial);

  Scratch<Force> forces = add_forces(seconds);
  if (forces.data() != nullptr) boundary_.push_bodies({.kind = GIVEN_FORCE}, step.dt);
  PressureSolution solution = pressure_.solve(step, std::move(forces));
  pressure_.add_to_defects(corrections, solution.imbalances);
  boundary_.download(&Body::trial);
  if (boundary_.touches_free()) solids_.restrain_light_bodies(solution.top_speed, length(step.gravity) * span.dt);
  return solution;
}

// They are absent if no stage adds any.
Scratch<Force> Solver::add_forces(double seconds) {
  if (std::ranges::none_of(stages_, &Stage::adds_forces)) return {};
  Scratch<Force> forces = particles_.borrow<Force>();
  forces.bits().clear(particles_.count());
  Force* at_contacts = solids_.any_free() || boundary_.measures_any() ? boundary_.given_forces().data() : nullptr;
  if (at_contacts != nullptr) boundary_.given_forces().clear(boundary_.count());
  for (const auto& stage : stages_) {
    if (stage->adds_forces()) stage->add_forces({.on_particles = forces.data(), .at_contacts = at_contacts});
  }
  loads_.add({.kind = GIVEN_FORCE}, seconds);
  return forces;
}

// Before any step is known, the loads are those of the forces as they stand.
void Solver::measure_standing_loads() {
  if (!boundary_.measures_any()) return;
  const Step step = step_of(boundary_.state().dt);
  loads_.restart();
  loads_.begin_step();
  add_forces(1);
  const std::vector<Twist> corrections = pressure_.surface_corrections(step);
  loads_.add(corrections, 1);
  std::vector<Imbalance> imbalances = pressure_.standing_imbalances(step);
  pressure_.add_to_defects(corrections, imbalances);
  loads_.add_pressure(particles_.of(LOCALS), step.gravity, is_sealed(), imbalances, 1);
  loads_.add(viscosity_.loads(), 1);
  loads_.end_step(1);
}

void Solver::choose_next_step(const Attempt& attempt, const FlowMeasures& flow) {
  control_.after_step({.closing_speed = flow.closing_speed, .is_newtonian = viscosity_.is_newtonian()},
                      watchdog_.falls_short(attempt));
  control_.expect_speed(solids_.top_speed_of(Body::Kind::driven));
  watchdog_.after_step(attempt, flow.highest_density, control_.share_of_expected());
  watchdog_.foresee(flow.closing_speed * control_.dt());
}

// The solids hold still until time begins.
void Solver::start(const Problem& problem) {
  const double dt = control_.dt();
  particles_.sort();
  find_air_and_compartments(dt);
  openings_.start();
  if (problem.is_lattice) relax_lattice();

  find_first_pressure(dt);

  viscosity_.choose_method(control_.longest_next());
  const FlowMeasures flow = survey_afresh(dt);
  control_.start({.closing_speed = flow.closing_speed});
  watchdog_.foresee(flow.closing_speed * control_.dt());
  control_.expect_speed(std::max(problem.surface_speed, solids_.top_speed_of(Body::Kind::free)));
}

void Solver::find_first_pressure(double dt) {
  const Step step = step_of(dt, 0, HYDROSTATIC);
  surveyor_.survey(step);
  PressureSolution solution = pressure_.solve(step, {});
  pressure_.accept(step, solution);
  particles_.renew_halo(particles_.of(LOCALS));
}

void Solver::find_air_and_compartments(double dt) {
  surveyor_.find_air(step_of(dt));
  const FlowMeasures flow = surveyor_.survey(step_of(dt));
  if (flow.exposed == 0 || compartments_.count() > 0 || bodies().size() > 1 || particles_.total() < QUICK_TO_LABEL)
    compartments_.find();
}

// A lattice cut by a wall leaves overlaps and gaps, whose mending would stir the liquid if it were left to the steps.
void Solver::relax_lattice() {
  Step step = step_of(RELAXING_STEP * control_.dt(), 1, RELAXING);
  step.gravity = {};
  step.tension = 0;
  for (int done = 0; done < RELAXING_STEPS && surveyor_.survey(step).fill_error > RELAXED_FILL_ERROR; ++done) {
    PressureSolution solution = pressure_.solve(step, {});
    surveyor_.note_states();
    advection_.advect(step, std::move(solution));
    particles_.sort();
  }
}

FlowMeasures Solver::survey_afresh(double dt) {
  solids_.show_twists();
  solids_.upload(&Body::twist);
  return surveyor_.survey(step_of(dt));
}

Step Solver::step_of(double dt, double share, uint phase) const {
  Step step = constants_;
  step.dt = float(dt);
  step.share = float(share);
  step.phase = phase;
  return step;
}

// These are not known when a step ends, since a program may yet drive a solid.
StepLimits Solver::limits_of_solids(double now) const {
  const double through_openings = CLOSING_BY_CROSSING * openings_.top_speed();
  if (!solids_.any_moves()) return {.closing_speed = through_openings};
  const bool are_wet = boundary_.has_coupled_contacts();
  return {.closing_speed = std::max(solids_.coming_speed(now, control_.dt(), are_wet), through_openings),
          .longest = solids_.longest_step(),
          .vibration_step = are_wet || solids_.any_free() ? solids_.vibration_step(now, control_.dt()) : HUGE_VAL};
}

StepLimits Solver::coming_limits(double now) const {
  StepLimits limits = limits_of_solids(now);
  if (gravity_record_) {
    limits.vibration_step = std::min(limits.vibration_step, gravity_record_->vibration_step(now, control_.dt()));
    limits.gravity = gravity_record_->strongest(now, control_.dt()) / units_.spacing();
  }
  if (particles_.has_accelerations())
    limits.gravity = std::max<double>(limits.gravity, length(constants_.gravity)) + particles_.top_acceleration();
  return limits;
}

void Solver::set_gravity(Vec3 gravity) {
  gravity_ = gravity;
  constants_.gravity = units_.coordinates.in_spacings(gravity);
  boundary_.set_gravity(constants_.gravity);
  solids_.set_gravity(gravity);
  openings_.set_gravity(constants_.gravity);
}

void Solver::set_conditions(const Conditions& conditions) {
  constants_.tension = highest_tension_of(conditions);
  particles_.set_liquids(conditions.liquids);
  boundary_.set_grip(damping_of(conditions), adhesion_of(conditions));
  surveyor_.set_acceleration(own_acceleration_of(conditions));
  viscosity_.set_liquids(conditions.liquids, conditions.flow_curves);
  openings_.set_liquids(conditions.liquids);
  for (const auto& stage : stages_) stage->set_conditions(conditions);
  control_.set_scales(limited_by(settings_, stages_), conditions.gravity_scale);
}

void Solver::take_in_conditions() {
  control_.shorten({});
  // As at the start, a fixed step gives way if liquid would fall past its neighbors in it.
  if (length(constants_.gravity) * control_.dt() * control_.dt() > SUPPORT) control_.back_off();
  viscosity_.choose_method(control_.longest_next());
  particles_.measure();
  take_in_changes(false);
}

Trouble Solver::trouble() const { return compartments_.are_overfull() ? Trouble::no_room : watchdog_.trouble(); }

void Solver::drive(uint solid, std::span<const std::optional<Pose>> poses, double now, double arrival) {
  bool were_driven = true;
  for (const std::optional<Pose>& pose : poses) {
    if (pose) {
      were_driven = were_driven && bodies()[solid].kind == Body::Kind::driven;
      solids_.drive(solid, *pose, now, arrival);
    }
    solid += keeper_.solids_each();
  }
  if (!were_driven) survey_afresh(boundary_.state().dt);
}

void Solver::restart(std::span<const uint> worlds, double now) {
  keeper_.restart(worlds, now);
  take_in_changes(false);
  if (compartments_.count() > 0) compartments_.find();
  loads_.go_back(worlds, keeper_.solids_each());
}

void Solver::set_twists(uint solid, std::span<const Twist> twists) {
  for (uint world = 0; world < twists.size(); ++world)
    solids_.mechanics().set_twist(solid + world * keeper_.solids_each(), twists[world]);
  solids_.mechanics().enforce_links(&Body::twist);
  double fastest = 0;
  for (; solid < bodies().size(); solid += keeper_.solids_each())
    fastest = std::max(fastest, bodies::top_speed(bodies()[solid].twist, bodies()[solid].radius));
  control_.shorten({.closing_speed = fastest / units_.spacing()});
  particles_.measure();
  take_in_changes(false);
}

void Solver::push_liquid(Vec3 center, double radius, Vec3 velocity) {
  const Position position = units_.coordinates.position(center);
  const double allowed = std::min(1.0, control_.top_push_speed() * units_.spacing() / length(velocity));
  const float speed = particles_.push({.cell = position.cell,
                                       .inverse_radius = float(std::min<double>(units_.spacing() / radius, FLT_MAX)),
                                       .fraction = position.fraction,
                                       .velocity = units_.coordinates.in_spacings(velocity * allowed)});
  if (!(speed > 0)) return;
  control_.shorten({.closing_speed = speed});
  surveyor_.survey(step_of(boundary_.state().dt));
}

void Solver::take_in_changes(bool changes_shape) {
  const float dt = boundary_.state().dt;
  particles_.sort();
  if (changes_shape) surveyor_.let_air_in(step_of(dt));
  const FlowMeasures flow = survey_afresh(dt);
  control_.shorten({.closing_speed = flow.closing_speed});
  compartments_.update(flow, false);
}

void Solver::serialize(checkpoint::Archive& archive) {
  if (archive.restores()) particles_.device.drop_totals();  // A step that failed may have left some.
  float last_dt = boundary_.state().dt;
  archive("step.last", last_dt);
  bool has_states = !archive.restores();
  archive.optional()("particles.have_states", has_states);
  if (gravity_record_) {
    archive("step.gravity", gravity_);
    set_gravity(gravity_);
  }
  control_.serialize(archive);
  watchdog_.serialize(archive);
  solids_.serialize(archive);
  keeper_.serialize(archive);
  openings_.serialize(archive);
  viscosity_.serialize(archive);
  compartments_.serialize(archive);
  for (const auto& stage : stages_) stage->serialize(archive);
  particles_.serialize(archive);
  if (archive.restores()) {
    solids_.upload(&Body::twist);
    if (!has_states) find_air_and_compartments(last_dt);
    surveyor_.survey(step_of(last_dt));
  }
  boundary_.serialize(archive);
}

void Solver::serialize_loads(checkpoint::Archive& archive) {
  if (archive.restores() && !archive.is_snapshot()) measure_standing_loads();
  loads_.serialize(archive);
  flows_.serialize(archive);
}

}  // namespace octosph::sph
