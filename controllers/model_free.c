/* Error-driven control: see controllers/step/model_free.h for the law. */
#include "controllers/step/model_free.h"
#include "controllers/audition.h"
#include "core/text.h"

enum { LONGEST_DELAY = 10000, LAPS = 4 };

typedef struct {
    int network;
    size_t units;
    double rate, kp;
} settings;

enum { RBF, NEURON };
static const char *const networks[] = {"rbf", "neuron", nullptr};

static const nnl_param params[] = {
    NNL_CHOICE(settings, network, networks,
               "Local units over the set point's range, or one neuron"),
    NNL_WHOLE(settings, units, 7, 2, NNL_MODEL_FREE_MOST_UNITS, "Of the rbf network"),
    NNL_REAL(settings, rate, NNL_AUTO, NNL_ANY, nullptr,
             "The input's move in a sample for a unit of error, with the plant's sign; default: by "
             "rehearsal"),
    NNL_REAL(settings, kp, NNL_AUTO, NNL_ANY, nullptr,
             "A fixed proportional gain; default: 0 if rate is given, or else by rehearsal"),
    {0},
};

typedef struct {
    nnl_model_free *law;
    double sign, rate, kp; /* the last two without the sign */
} gains;

static void set_gains(void *context) {
    const gains *self = context;
    self->law->rate = self->sign * self->rate;
    self->law->kp = self->sign * self->kp;
}

/* The plant's gain over one response time gives both their sign and a first size. */
static nnl_status rehearse(const settings *given, const nnl_design *task, nnl_model_free *law,
                           nnl_error *err) {
    nnl_audition audition;
    NNL_TRY(nnl_audition_prepare(task, &audition, err));
    audition.laps = LAPS;
    const double time = audition.outline.pace.time + (double)law->delay;
    const double gain =
        nnl_linear_gain_at(&audition.outline.system, 0.5 / time, task->arena).values[0];
    const double size = 1 / fabs(gain);
    gains self = {law, nnl_sign(gain), 0.1 * size / time,
                  isnan(given->kp) ? 0.2 * size : given->kp * nnl_sign(gain)};
    double cost = INFINITY;
    for (int round = 0; round < 2 && isfinite(size); round++) {
        if (isnan(given->kp)) {
            nnl_audition_turn(&audition,
                              (nnl_dial){&self.kp, {1e-3 * size, 100 * size}, 2, set_gains, &self});
        }
        cost = nnl_audition_turn(
            &audition,
            (nnl_dial){&self.rate, {1e-4 * size / time, 10 * size}, 1.6, set_gains, &self});
    }
    if (!(cost < audition.pass_mark)) {
        return NNL_FAIL(err, task->node->at,
                        "model_free does little better than no control at any rate, as where the "
                        "plant needs damping; use nn_pid or nn_mrac");
    }
    nnl_design_note(task, nnl_format(task->arena,
                                     "rate: %.4g, kp: %.4g, by rehearsal on the nominal plant",
                                     law->rate, law->kp));
    return NNL_OK;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    NNL_TRY(nnl_design_needs_one_loop(task, "one for each loop as parts", err));
    nnl_model_free *law = NNL_NEW(task->arena, nnl_model_free, 1);
    *law = (nnl_model_free){
        .guide = nnl_design_guide(task, 0),
        .output = nnl_design_output_channel(task, 0),
        .n_units = given->network == NEURON ? 1 : given->units,
        .delay = (size_t)fmin(round(nnl_longest_dead_time(task->rig)), LONGEST_DELAY),
        .magnification = fmax(1, nnl_model_settling(task->rig) / 6),
        .kp = isnan(given->kp) ? 0 : given->kp,
        .rate = given->rate,
        .bias = task->rig->plant->operating_point.inputs[0],
    };
    task->made->law = &nnl_model_free_law;
    task->made->constants = law;
    task->made->memory_size =
        sizeof(nnl_model_free_memory) + 2 * (law->delay + 2) * sizeof(nnl_real);
    nnl_design_learns(task, (nnl_learned){.name = "weights",
                                          .offset = offsetof(nnl_model_free_memory, weights),
                                          .count = NNL_MODEL_FREE_TERMS * law->n_units});
    nnl_design_signal(task, nnl_format(task->arena, "%s_network", task->layout->inputs[0].name),
                      task->layout->inputs[0].unit);
    NNL_TRY(isnan(given->rate) ? rehearse(given, task, law, err) : NNL_OK);
    nnl_design_offer_number(task, "rate", law->rate);
    nnl_design_offer_number(task, "kp", law->kp);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_model_free = {
    .info = {"model_free", "A neuron or network that learns the input from the error alone", params,
             sizeof(settings)},
    .design = design,
};
