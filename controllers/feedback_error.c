/* Feedback-error learning: see controllers/step/feedback_error.h for the law. */
#include "controllers/step/feedback_error.h"
#include "controllers/audition.h"
#include "controllers/pid.h"
#include "core/text.h"

enum { LAPS = 2 };

typedef struct {
    nnl_pid_settings pid;
    double rate;
} settings;

static const nnl_param params[] = {
    NNL_PID_PARAMS,
    NNL_REAL(
        settings, rate, NNL_AUTO, NNL_BETWEEN(0, 1), nullptr,
        "The share of the feedback that the network takes over in a sample; default: by rehearsal"),
    {0},
};

static void declare(const nnl_design *task, const nnl_feedback_error *law) {
    const size_t n = nnl_feedback_error_weights(law);
    const size_t loops = law->pid.n_loops * sizeof(nnl_feedback_error_loop);
    task->made->memory_size =
        loops + ((law->pid.n_loops + 1) * n + nnl_guide_size(&law->guide)) * sizeof(nnl_real);
    nnl_design_learns(
        task, (nnl_learned){.name = "weights", .offset = loops, .count = law->pid.n_loops * n});
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        const nnl_variable_info *input = &task->layout->inputs[law->pid.loops[i].input];
        const size_t at =
            i * sizeof(nnl_feedback_error_loop) + offsetof(nnl_feedback_error_loop, peaks);
        nnl_design_learns(
            task, (nnl_learned){nnl_design_name_for(task, "peaks", law->pid.loops[i].output), at,
                                NNL_MOTIONS, .is_auxiliary = true});
        nnl_design_signal(task, nnl_format(task->arena, "%s_network", input->name), input->unit);
        nnl_design_signal(task, nnl_format(task->arena, "%s_feedback", input->name), input->unit);
    }
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_feedback_error *law = NNL_NEW(task->arena, nnl_feedback_error, 1);
    nnl_audition audition;
    NNL_TRY(nnl_pid_design(&given->pid, task, &law->pid, err));
    NNL_TRY(nnl_audition_prepare(task, &audition, err));
    nnl_channel *outputs = NNL_NEW(task->arena, nnl_channel, law->pid.n_loops);
    for (size_t i = 0; i < law->pid.n_loops; i++) {
        outputs[i] = nnl_design_output_channel(task, law->pid.loops[i].output);
    }
    const double time = audition.outline.pace.time + nnl_longest_dead_time(task->rig);
    law->outputs = outputs;
    law->guide = nnl_design_guide(task, 0);
    law->pause = (size_t)(5 * time);
    law->rate = isnan(given->rate) ? 0.1 / time : given->rate;
    task->made->law = &nnl_feedback_error_law;
    task->made->constants = law;
    declare(task, law);
    if (isnan(given->rate)) {
        audition.laps = LAPS;
        nnl_audition_turn(
            &audition,
            (nnl_dial){.value = &law->rate, .range = {0.025 / time, 0.4 / time}, .factor = 2});
        nnl_design_note(
            task,
            nnl_format(task->arena, "rate: %.3g, by rehearsal on the nominal plant", law->rate));
    }
    nnl_design_offer_number(task, "rate", law->rate);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_feedback_error = {
    .info = {"feedback_error", "A network learns the feedforward from what a PID has to add",
             params, sizeof(settings)},
    .design = design,
};
