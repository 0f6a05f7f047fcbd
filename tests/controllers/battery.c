/* What every controller must stand. A new type joins by its line in the registry; one that cannot
 * work from `type:` alone on this plant, or is slow to design, adds a line to `specials`. */
#include "controllers/learned/file.h"
#include "controllers/rehearsal.h"
#include "tests/support.h"
#include <criterion/parameterized.h>
#include <string.h>

enum { HOLD = 100, STEPS = 6, WINDUP = 4 * HOLD, MOST_TYPES = 64 };
static constexpr double LOW = 0.7;
static constexpr double HIGH = 1.3;
static constexpr double OUT_OF_REACH = 2.5;

/* Stable and mildly nonlinear. It rests at y = 1 under u = 1.25, and can reach y = 1.69. */
#define PLANT                                                                       \
    "plant: {type: equations, inputs: [u], outputs: [y], operating_point: {y: 1}, " \
    "equations: \"y' = w\\nw' = 4*(u - y - 0.25*y^3) - 3*w\"}\n"
#define MODEL "reference_model: {num: [4], den: [1, 4, 4]}\n"
#define LIMITS "limits: {y: [-1, 3]}\n"

static const struct {
    const char *type;
    const char *settings; /* more keys of the controller */
    const char *lines; /* of the scenario, in place of PLANT; it needs the same operating point */
} specials[] = {
    {"state_feedback", "gain: [2, 1]", nullptr},
    {"indirect_mrac", "caution: 1, epochs: 5", nullptr},
    {"clone", "teacher: pid", nullptr},
    {"equations", "equations: \"u = z + y_ref - y\\nz' = y_ref - y + 5*(u_applied - u)\"", nullptr},
    {"nn_mrac", nullptr, PLANT MODEL},
    {"ase_ace", "steps: 2000", PLANT LIMITS},
    {"adhdp", "steps: 1000", PLANT LIMITS},
    {"q_learning", "steps: 2000", PLANT LIMITS},
    {"policy_gradient", "steps: 2000", PLANT LIMITS},
    {"random_search", "steps: 2000", PLANT LIMITS},
};

static const char *scenario_for(const char *type, const char *more) {
    const size_t i = nnl_find_name(NNL_NAMES(specials, NNL_COUNT(specials)), type);
    const char *settings = i != NNL_NONE && specials[i].settings ? specials[i].settings : "seed: 0";
    return TEST_FORMAT("sample_time: 0.1\nduration: %d\nactuator: {min: -0.4, max: 2.9}\n"
                       "sensor: {noise: 0.001}\n"
                       "reference: {type: steps, levels: [%g, %g], hold: %d}\n"
                       "%scontrollers: {c: {type: %s, %s%s}}\n",
                       STEPS * HOLD / 10, LOW, HIGH, HOLD / 10,
                       i != NNL_NONE && specials[i].lines ? specials[i].lines : PLANT, type,
                       settings, more);
}

typedef struct {
    const char *type;
    const nnl_controller *controller;
    nnl_rehearsal *stage;
    nnl_actor *actor;
    double usual_error; /* at the end of a step to HIGH, with nothing amiss */
} subject;

static subject subject_of(const char *type, const char *more) {
    const nnl_scenario *scenario = test_scenario(scenario_for(type, more));
    const nnl_rig rig = nnl_scenario_rig(scenario);
    subject self = {.type = type, .controller = &scenario->contenders[0].design};
    self.stage = nnl_rehearsal_new(NNL_COPY(test_arena(), nnl_rig, &rig, 1), test_arena());
    self.actor = nnl_actor_new(self.stage, self.controller, test_arena());
    return self;
}

static void start(const subject *self) {
    nnl_rehearsal_start(self->stage, nnl_rehearsal_home(self->stage->rig), (nnl_rng){1});
    nnl_actor_start(self->actor, (nnl_rng){2});
}

/* Gives the mean error of the last half. */
static double hold(const subject *self, double reference, size_t samples) {
    const size_t output = self->stage->rig->plant->layout->outputs[0];
    const size_t half = samples / 2;
    double error = 0;
    for (size_t k = 0; k < samples; k++) {
        cr_assert(nnl_actor_play(self->actor, &reference), "%s: the plant diverged", self->type);
        cr_assert_not(self->actor->is_held, "%s: a command is not finite", self->type);
        error += k < half ? 0 : fabs(self->stage->signals[output] - reference);
    }
    return error / (double)(samples - half);
}

static double take_steps(const subject *self) {
    double error = 0;
    for (size_t i = 0; i < STEPS; i++) {
        error = hold(self, i % 2 ? HIGH : LOW, HOLD);
    }
    return error;
}

static void assert_recovers(const subject *self, const char *from) {
    const double error = hold(self, HIGH, HOLD);
    cr_assert_leq(error, 2 * self->usual_error + 0.05 * (HIGH - LOW),
                  "%s: the error after %s is %g, and was %g before", self->type, from, error,
                  self->usual_error);
}

/* Nothing that a run changes may lie in the constants, and a design depends on its seed alone. */
static void check_reset_and_repeat(const subject *self, const subject *twin) {
    const subject *const runs[] = {self, twin};
    for (size_t i = 0; i < NNL_COUNT(runs); i++) {
        start(runs[i]);
        cr_assert_eq(take_steps(runs[i]), self->usual_error, "%s: %s gives another run", self->type,
                     i == 0 ? "a reset" : "a second design");
    }
}

static void check_saturation(const subject *self) {
    start(self);
    take_steps(self);
    hold(self, OUT_OF_REACH, WINDUP);
    assert_recovers(self, "a set point out of reach");
}

static void check_bad_measurements(const subject *self) {
    static const double faults[] = {NAN, INFINITY, -INFINITY};
    nnl_rehearsal *stage = self->stage;
    start(self);
    take_steps(self);
    hold(self, LOW, HOLD);
    hold(self, HIGH, 4);
    for (size_t i = 0; i < NNL_COUNT(faults) * self->controller->n_reads; i++) {
        const double before = stage->applied[0];
        stage->measured[self->controller->reads[i / NNL_COUNT(faults)]] =
            faults[i % NNL_COUNT(faults)];
        cr_assert(nnl_actor_play(self->actor, &(double){HIGH}));
        cr_assert_eq(stage->applied[0], before, "%s: the input is not held", self->type);
    }
    assert_recovers(self, "measurements that were not finite");
}

/* The first watched set that differs from `before`, or nullptr. */
static const char *changed_since(const subject *self, const char *before) {
    const nnl_learning *learning = &self->controller->learning;
    for (size_t i = 0; i < learning->n_sets; i++) {
        const nnl_learned *set = &learning->sets[i];
        if (set->kind != NNL_ON_LINE) {
            continue;
        }
        const size_t bytes = set->count * sizeof(nnl_real);
        cr_assert_leq(set->offset + bytes, self->controller->memory_size,
                      "%s: %s lies outside its memory", self->type, set->name);
        if (!set->is_auxiliary &&
            memcmp(before + set->offset, (char *)self->actor->memory + set->offset, bytes) != 0) {
            return set->name;
        }
    }
    return nullptr;
}

static const char *snapshot(const subject *self) {
    return NNL_COPY(test_arena(), char, self->actor->memory, self->controller->memory_size);
}

static void check_freezing(const subject *self) {
    start(self);
    take_steps(self);
    const char *before = snapshot(self);
    self->actor->frozen = true;
    hold(self, LOW, HOLD);
    assert_recovers(self, "freezing");
    self->stage->gains[0] = 1.5;
    take_steps(self);
    hold(self, OUT_OF_REACH, HOLD);
    const char *changed = changed_since(self, before);
    cr_assert_null(changed, "%s: %s changed while frozen", self->type, changed);
    self->actor->frozen = false;
    take_steps(self);
    bool declares = false;
    for (size_t i = 0; i < self->controller->learning.n_sets; i++) {
        declares |= self->controller->learning.sets[i].kind == NNL_ON_LINE;
    }
    cr_assert(!declares || changed_since(self, before), "%s: it never learns again", self->type);
}

ParameterizedTestParameters(controller_battery, every_type) {
    static size_t indices[MOST_TYPES];
    for (size_t i = 0; i < MOST_TYPES; i++) {
        indices[i] = i;
    }
    return cr_make_param_array(size_t, indices, nnl_controller_registry.count);
}

/* What it learned comes back from its file to the bit, and stays so while it is frozen. */
static void check_saving(const subject *self, const char *more) {
    const char *text = nnl_learned_text(self->controller, self->actor->memory, test_arena());
    if (text) {
        const subject loaded =
            subject_of(self->type, TEST_FORMAT("%s, frozen: true, load: %s", more,
                                               test_file("learned.json", text)));
        start(&loaded);
        loaded.stage->is_quiet = true;
        nnl_rehearsal_aim(loaded.stage, &(double){1});
        nnl_actor_command(loaded.actor);
        cr_assert_null(changed_since(&loaded, self->actor->memory), "%s: loading changed it",
                       self->type);
        cr_assert_leq(take_steps(&loaded), 2 * self->usual_error + 0.05 * (HIGH - LOW), "%s",
                      self->type);
        cr_assert_null(changed_since(&loaded, self->actor->memory), "%s: it is not frozen",
                       self->type);
    }
}

static void put_through(const char *type, const char *more) {
    subject self = subject_of(type, more);
    const subject twin = subject_of(type, more);
    start(&self);
    self.usual_error = take_steps(&self);
    check_saturation(&self);
    check_bad_measurements(&self);
    check_freezing(&self);
    check_reset_and_repeat(&self, &twin);
    check_saving(&self, more);
}

ParameterizedTest(const size_t *index, controller_battery, every_type) {
    const char *type = nnl_controller_registry.types[*index]->name;
#ifdef NNLOOP_SANITIZED
    /* These are slow to design, and built of the same parts as narma_l2 and nn_pid. */
    if (strstr("nn_imc indirect_mrac expert", type)) {
        cr_skip_test();
    }
#endif
    put_through(type, "");
}

Test(controller_battery, other_forms) {
    put_through("nn_str", ", form: direct");
    put_through("nn_mrac", ", feedback: [4, 4], history: 10");
    put_through("nn_pid", ", network: bp");
    put_through("model_free", ", network: neuron");
}
