#include "controllers/rehearsal.h"
#include "tests/support.h"

static nnl_rehearsal *stage_of(const nnl_scenario *scenario) {
    const nnl_rig rig = nnl_scenario_rig(scenario);
    nnl_rehearsal *stage =
        nnl_rehearsal_new(NNL_COPY(test_arena(), nnl_rig, &rig, 1), test_arena());
    nnl_rehearsal_start(stage, nnl_rehearsal_home(stage->rig), (nnl_rng){1});
    return stage;
}

Test(rehearsal, agrees_with_the_simulator_through_every_part_of_the_rig) {
    const char *yaml = "sample_time: 0.1\nduration: 8\n"
                       "plant: {type: equations, equations: \"x' = u - sin(x)\"}\n"
                       "reference: 1\nreference_model: {num: [4], den: [1, 4]}\n"
                       "actuator: {min: -1, max: 1.4, rate: 3, dead_zone: 0.1, delay: 0.2}\n"
                       "sensor: {delay: 0.1, resolution: 0.01}\n"
                       "controllers: {c: {type: pid, kp: 2, ki: 1, kd: 0.1}}";
    const nnl_scenario *scenario = test_scenario(yaml);
    const test_trace *run = test_run(yaml, "c");
    nnl_rehearsal *stage = stage_of(scenario);
    nnl_actor *actor = nnl_actor_new(stage, &scenario->contenders[0].design, test_arena());
    for (size_t k = 0; k < 80; k++) {
        ASSERT_NEAR(stage->signals[0], test_column(run, "x")[k], 1e-6);
        cr_assert(nnl_actor_play(actor, &(double){1}));
        ASSERT_NEAR(stage->applied[0], test_column(run, "u")[k], 1e-9);
    }
}

/* An integrator counts all that it gets: 3 u from t = 0.25 on, and the load from the start. */
Test(rehearsal, gain_load_and_a_fraction_of_a_sample) {
    nnl_rehearsal *stage =
        stage_of(test_scenario("sample_time: 0.1\nduration: 1\nactuator: {delay: 0.25}\n"
                               "plant: {type: equations, equations: \"x' = u\"}\n"
                               "controllers: {c: {type: pid, kp: 1}}"));
    stage->gains[0] = 3;
    stage->loads[0] = 0.5;
    while (stage->k < 10) {
        nnl_rehearsal_apply(stage, &(double){2});
        cr_assert(nnl_rehearsal_advance(stage));
    }
    ASSERT_NEAR(stage->signals[0], 3 * 2 * 0.75 + 0.5, 1e-12);
}
