#include "controllers/pid.h"

#include "controllers/pairing.h"
#include "controllers/pid_tuning/tune.h"

static const nnl_param params[] = {NNL_PID_PARAMS, {0}};

static void offer_gains(const nnl_design *task, const nnl_pid *pid, bool has_filter) {
    static const char *const keys[] = {"kp", "ki", "kd", "tf"};
    const size_t p = task->layout->n_outputs;
    const nnl_matrix table = nnl_matrix_new(NNL_COUNT(keys), p, task->arena);
    for (const nnl_pid_loop *loop = pid->loops; loop < pid->loops + pid->n_loops; loop++) {
        const double values[] = {loop->gains.kp, loop->gains.ki, loop->gains.kd, loop->tf};
        for (size_t i = 0; i < table.rows; i++) {
            nnl_row(table, i)[loop->output] = values[i];
        }
    }
    for (size_t i = 0; i < table.rows - !has_filter; i++) {
        nnl_design_offer(task, keys[i], (nnl_matrix){1, p, nnl_row(table, i)});
    }
    if (nnl_node_get(task->node, "peak_sensitivity")) {
        nnl_design_offer(task, "peak_sensitivity", (nnl_matrix){});
    }
}

nnl_status nnl_pid_design(const nnl_pid_settings *settings, const nnl_design *task, nnl_pid *pid,
                          nnl_error *err) {
    nnl_arena *arena = task->arena;
    const nnl_layout *layout = task->layout;
    const size_t p = layout->n_outputs;
    const nnl_names names = nnl_layout_output_names(layout, arena);
    double *kp = NNL_NEW(arena, double, p);
    double *ki = NNL_NEW(arena, double, p);
    double *kd = NNL_NEW(arena, double, p);
    double *tf = NNL_NEW(arena, double, p);
    NNL_TRY(nnl_read_each_real(settings->kp, "kp", names, (nnl_range)NNL_ANY, kp, arena, err));
    NNL_TRY(nnl_read_each_real(settings->ki, "ki", names, (nnl_range)NNL_ANY, ki, arena, err));
    NNL_TRY(nnl_read_each_real(settings->kd, "kd", names, (nnl_range)NNL_ANY, kd, arena, err));
    NNL_TRY(
        nnl_read_each_real(settings->tf, "tf", names, (nnl_range)NNL_NONNEGATIVE, tf, arena, err));
    size_t *input_of = nullptr;
    NNL_TRY(nnl_pairing_read(settings->pairs, task, &input_of, err));

    nnl_pid_loop *loops = NNL_NEW(arena, nnl_pid_loop, p);
    *pid = (nnl_pid){
        .n_inputs = layout->n_inputs,
        .loops = loops,
        .bias = task->rig->plant->operating_point.inputs,
    };
    for (size_t i = 0; i < p; i++) {
        if (input_of[i] == NNL_NONE) {
            continue;
        }
        nnl_pid_loop *loop = &loops[pid->n_loops++];
        *loop = (nnl_pid_loop){
            .output = i,
            .input = input_of[i],
            .is_angle = nnl_layout_output(layout, i)->is_angle,
            .gains = {kp[i], ki[i], kd[i]},
            .tf = tf[i],
            .sample_time = task->rig->sample_time,
        };
        loop->slot = nnl_design_read(task, layout->outputs[i]);
    }
    const bool has_gains = settings->kp || settings->ki || settings->kd;
    if (has_gains && nnl_node_get(task->node, "peak_sensitivity")) {
        return NNL_FAIL(err, nnl_node_where(task->node, "peak_sensitivity"),
                        "peak_sensitivity is for a PID that tunes itself; leave out either it or "
                        "the gains");
    }
    const nnl_tuning_options options = {settings->peak_sensitivity > 0 ? settings->peak_sensitivity
                                                                       : NNL_USUAL_PEAK_SENSITIVITY,
                                        settings->tf || settings->has_no_filter};
    NNL_TRY(has_gains ? NNL_OK : nnl_pid_tune(task, options, pid, loops, err));
    offer_gains(task, pid, !settings->has_no_filter);
    return NNL_OK;
}

static nnl_status design(const void *settings, const nnl_design *task, nnl_error *err) {
    static const char *const terms[] = {"p_term", "i_term", "d_term"};
    nnl_pid *pid = NNL_NEW(task->arena, nnl_pid, 1);
    NNL_TRY(nnl_pid_design(settings, task, pid, err));
    for (size_t i = 0; i < pid->n_loops; i++) {
        for (size_t j = 0; j < NNL_COUNT(terms); j++) {
            nnl_design_signal(task, nnl_design_name_for(task, terms[j], pid->loops[i].output),
                              task->layout->inputs[pid->loops[i].input].unit);
        }
    }
    task->made->law = &nnl_pid_law;
    task->made->constants = pid;
    task->made->memory_size = pid->n_loops * sizeof(nnl_pid_state);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_pid = {
    .info = {"pid", "PID with a filtered derivative and anti-windup; without gains it tunes itself",
             params, sizeof(nnl_pid_settings)},
    .design = design,
};
