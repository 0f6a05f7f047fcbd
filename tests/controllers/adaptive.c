/* What every law that adapts on line must do. */
#include "controllers/rehearsal.h"
#include "tests/support.h"
#include <string.h>

static const char *const laws[] = {
    "{type: nn_mrac}",        "{type: nn_mrac, feedback: [4], network: mlp}",
    "{type: nn_str}",         "{type: nn_pid}",
    "{type: feedback_error}",
};

static nnl_actor *actor_for(const char *law) {
    const nnl_scenario *scenario =
        test_scenario(TEST_FORMAT("sample_time: 0.1\nduration: 20\n"
                                  "plant: {type: equations, equations: \"x' = u - x - 0.3*x^3\"}\n"
                                  "reference: {type: steps, levels: [1, -1], hold: 5}\n"
                                  "reference_model: {num: [2], den: [1, 2]}\ncontrollers: {c: %s}",
                                  law));
    const nnl_rig rig = nnl_scenario_rig(scenario);
    nnl_rehearsal *stage =
        nnl_rehearsal_new(NNL_COPY(test_arena(), nnl_rig, &rig, 1), test_arena());
    nnl_rehearsal_start(stage, nnl_rehearsal_home(stage->rig), (nnl_rng){1});
    nnl_actor *actor = nnl_actor_new(stage, &scenario->contenders[0].design, test_arena());
    nnl_actor_start(actor, (nnl_rng){2});
    return actor;
}

static void play(nnl_actor *actor, double reference, int samples) {
    for (int k = 0; k < samples; k++) {
        cr_assert(nnl_actor_play(actor, &reference));
    }
}

static const char *snapshot(const nnl_actor *actor) {
    return NNL_COPY(test_arena(), char, actor->memory, actor->controller->memory_size);
}

static bool has_learned_since(const nnl_actor *actor, const char *before) {
    const nnl_learning *learning = &actor->controller->learning;
    bool has_changed = false;
    for (size_t i = 0; i < learning->n_sets; i++) {
        const nnl_learned *set = &learning->sets[i];
        if (set->kind == NNL_ON_LINE && !set->is_auxiliary) {
            has_changed |= memcmp(before + set->offset, (char *)actor->memory + set->offset,
                                  set->count * sizeof(nnl_real)) != 0;
        }
    }
    return has_changed;
}

/* During the pause a load arrives, and the plant is brought to rest at x = -1 by hand. */
Test(adaptive, resumes_without_a_bump) {
    for (size_t i = 0; i < NNL_COUNT(laws); i++) {
        nnl_actor *actor = actor_for(laws[i]);
        nnl_rehearsal *stage = actor->stage;
        const nnl_controller *made = actor->controller;
        const double held = -1.8;
        play(actor, 1, 50);
        stage->loads[0] = 0.5;
        for (int k = 0; k < 200; k++) {
            nnl_rehearsal_aim(stage, &(double){-1});
            nnl_rehearsal_apply(stage, &held);
            cr_assert(nnl_rehearsal_advance(stage));
        }
        const char *before = snapshot(actor);
        const nnl_sample now = {.measured = stage->measured,
                                .setpoint = stage->references,
                                .references = stage->references};
        made->law->resume(made->constants, actor->memory, &now, &held);
        cr_assert(!has_learned_since(actor, before), "%s", laws[i]);
        play(actor, -1, 1);
        ASSERT_NEAR(stage->applied[0], held, 1e-6);
        play(actor, -1, 300);
        ASSERT_NEAR(stage->signals[0], -1, 1e-3);
    }
}

static unsigned flags_of(const char *law, double reference) {
    nnl_actor *actor = actor_for(law);
    unsigned flags = 0;
    for (int k = 0; k < 50; k++) {
        play(actor, reference, 1);
        flags |= actor->flags;
    }
    return flags;
}

Test(adaptive, raises_flags_only_with_cause) {
    for (size_t i = 0; i < NNL_COUNT(laws); i++) {
        cr_assert_eq(flags_of(laws[i], 1) & ~(unsigned)NNL_PAUSED, 0, "%s", laws[i]);
    }
    cr_assert_eq(flags_of("{type: nn_mrac, projection: 1e-4}", 1), NNL_AT_BOUND);
    cr_assert_eq(flags_of("{type: nn_mrac}", 3), NNL_EXTRAPOLATING);
}
