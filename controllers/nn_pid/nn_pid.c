#include "controllers/nn_pid/scales.h"
#include "controllers/step/nn_pid_textbook.h"

typedef struct {
    nnl_pid_settings pid;
    int network, rule;
    double rate;
} nn_pid_settings;

enum { NEURON, BP, RBF };
static const char *const networks[] = {"neuron", "bp", "rbf", nullptr};
static const char *const rules[] = {"hardened", "hebb", "bp", "rbf", nullptr};

static const nnl_param params[] = {
    NNL_PID_PARAMS,
    NNL_CHOICE(nn_pid_settings, network, networks,
               "The hardened law's form: bp schedules the gains, and rbf has a nonlinear model"),
    NNL_CHOICE(nn_pid_settings, rule, rules,
               "The learning rule; all but the first are the textbooks', for teaching"),
    NNL_REAL(nn_pid_settings, rate, 1, NNL_BETWEEN(0, 100), nullptr,
             "Multiplies the rule's learning rate; 0 turns learning off"),
    {0},
};

#define LEARNED(type, field, ...)                                                             \
    (nnl_learned) {                                                                           \
        #field, offsetof(type, field), sizeof(((type *)nullptr)->field) / (sizeof(nnl_real)), \
            __VA_ARGS__                                                                       \
    }

/* The same runs of numbers in each loop's state. */
static void declare(const nnl_design *task, const nnl_pid *pid, size_t stride,
                    const nnl_learned *sets, size_t count) {
    for (size_t i = 0; i < pid->n_loops; i++) {
        const nnl_pid_loop *loop = &pid->loops[i];
        nnl_design_scales(task, nnl_design_name_for(task, "starting_gains", loop->output),
                          (const double[]){loop->gains.kp, loop->gains.ki, loop->gains.kd},
                          NNL_PID_TERMS);
        for (size_t j = 0; j < count; j++) {
            nnl_learned set = sets[j];
            set.name = nnl_design_name_for(task, set.name, loop->output);
            set.offset += i * stride;
            nnl_design_learns(task, set);
        }
    }
}

static nnl_status design_hardened(const nn_pid_settings *settings, const nnl_pid *pid,
                                  const nnl_design *task, nnl_error *err) {
    nnl_nn_pid_loop *loops = NNL_NEW(task->arena, nnl_nn_pid_loop, pid->n_loops);
    for (size_t i = 0; i < pid->n_loops; i++) {
        loops[i].model.has_gaussians = settings->network == RBF;
        NNL_TRY(nnl_nn_pid_scales(task, pid, i, &loops[i], err));
    }
    const nnl_nn_pid law = {*pid, loops, settings->rate, settings->network == BP};
    task->made->law = &nnl_nn_pid_law;
    task->made->constants = NNL_COPY(task->arena, nnl_nn_pid, &law, 1);
    task->made->memory_size = pid->n_loops * sizeof(nnl_nn_pid_state);
    task->made->uses_plant_model = true;
    const nnl_learned sets[] = {
        LEARNED(nnl_nn_pid_state, exponents, .is_auxiliary = false),
        LEARNED(nnl_nn_pid_state, standing_cuts, .is_auxiliary = true),
        LEARNED(nnl_nn_pid_state, model.weights, .is_auxiliary = true),
        LEARNED(nnl_nn_pid_state, tuner, .is_auxiliary = true),
    };
    declare(task, pid, sizeof(nnl_nn_pid_state), sets, NNL_COUNT(sets) - !law.has_tuner);
    return NNL_OK;
}

static nnl_status design_textbook(const nn_pid_settings *settings, const nnl_pid *pid,
                                  const nnl_design *task, nnl_error *err) {
    static const char *const foreign[] = {"network", "tf"};
    for (size_t i = 0; i < NNL_COUNT(foreign); i++) {
        if (nnl_node_get(task->node, foreign[i])) {
            return NNL_FAIL(err, nnl_node_where(task->node, foreign[i]),
                            "the textbook rule '%s' has no %s; leave out one of the two keys",
                            rules[settings->rule], foreign[i]);
        }
    }
    const nnl_textbook_pid law = {*pid, (nnl_pid_rule)settings->rule, settings->rate};
    task->made->law = &nnl_textbook_pid_law;
    task->made->constants = NNL_COPY(task->arena, nnl_textbook_pid, &law, 1);
    task->made->memory_size = pid->n_loops * sizeof(nnl_textbook_state);
    const nnl_learned sets[] = {LEARNED(nnl_textbook_state, weights, .is_auxiliary = false),
                                LEARNED(nnl_textbook_state, gains, .is_auxiliary = true)};
    declare(task, pid, sizeof(nnl_textbook_state), sets, NNL_COUNT(sets));
    nnl_design_note(task, "a textbook rule, for teaching: it usually loses to a tuned PID");
    return NNL_OK;
}

static nnl_status design(const void *values, const nnl_design *task, nnl_error *err) {
    static const char *const gains[] = {"kp", "ki", "kd"};
    const nn_pid_settings *settings = values;
    nnl_pid pid;
    nnl_pid_settings start = settings->pid;
    start.has_no_filter = settings->rule != NNL_RULE_HARDENED;
    NNL_TRY(nnl_pid_design(&start, task, &pid, err));
    nnl_design_offer_number(task, "rate", settings->rate);
    for (size_t i = 0; i < pid.n_loops; i++) {
        for (size_t j = 0; j < NNL_COUNT(gains); j++) {
            nnl_design_signal(task, nnl_design_name_for(task, gains[j], pid.loops[i].output),
                              nullptr);
        }
    }
    return settings->rule == NNL_RULE_HARDENED ? design_hardened(settings, &pid, task, err)
                                               : design_textbook(settings, &pid, task, err);
}

const nnl_controller_type nnl_controller_nn_pid = {
    .info = {"nn_pid",
             "PID whose gains a network tunes on line, starting from yours or from a tuned PID's",
             params, sizeof(nn_pid_settings)},
    .design = design,
};
