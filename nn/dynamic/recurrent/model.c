#include "nn/dynamic/recurrent/model.h"

#include "core/text.h"
#include "nn/kernel/recurrent.h"
#include "nn/kernel/rls.h"
#include <string.h>

static constexpr double NUDGE = 1e-7; /* of a state, for slopes by differences */

/* The filter's part of the work, which follows the step's. The joint vector is the network's next
 * past and then the outputs. */
typedef struct {
    size_t n, size;           /* of the network's past, and of the joint vector */
    double *x, *u, *next;     /* the model's */
    double *joint, *nudged;   /* at the estimate, and beside it */
    double *slopes, *product; /* of the joint vector in the past: J and J P, a row for each */
    double *covariance;       /* of the joint vector; P is its first rows and columns */
} filter;

static size_t step_work(const nnl_recurrent_model *self) {
    return self->delays.n_terms + ((const nnl_recurrent *)self->network.shape)->n_values;
}

static size_t filter_work(const nnl_dynamic *model, size_t n) {
    const size_t size = n + model->n_outputs;
    return 2 * model->n_states + model->n_inputs + size * (2 * n + size + 3);
}

static filter filter_in(const nnl_dynamic *model, double *work) {
    const nnl_recurrent_model *self = model->self;
    filter at = {.n = model->n_states - self->delays.n_states};
    at.size = at.n + model->n_outputs;
    at.x = work + step_work(self);
    at.u = at.x + model->n_states;
    at.next = at.u + model->n_inputs;
    at.joint = at.next + model->n_states;
    at.nudged = at.joint + at.size;
    at.slopes = at.nudged + at.size;
    at.product = at.slopes + at.size * at.n;
    at.covariance = at.product + at.size * at.n;
    return at;
}

nnl_dynamic nnl_recurrent_dynamic(const nnl_dynamic *blank, const nnl_recurrent_model *self,
                                  nnl_arena *arena) {
    const nnl_recurrent *shape = self->network.shape;
    nnl_dynamic model = *blank;
    nnl_lagged_attach(&model, &NNL_COPY(arena, nnl_recurrent_model, self, 1)->delays, 0);
    model.type = &nnl_dynamic_recurrent;
    model.n_states += shape->n_past;
    model.work_size = step_work(self) + filter_work(&model, shape->n_past);
    model.n_weights = self->network.n_weights;
    model.is_linear = false;
    return model;
}

void nnl_recurrent_model_step(const nnl_dynamic *model, const double *x, const double *u, double *y,
                              double *next, double *work) {
    const nnl_recurrent_model *self = model->self;
    const nnl_recurrent *shape = self->network.shape;
    const size_t first = self->delays.n_states;
    double *values = work + self->delays.n_terms;
    nnl_lags_gather(&self->delays, x, u, work);
    nnl_lags_shift(&self->delays, x, u, y, next);
    for (size_t i = 0; i < shape->n_past; i++) {
        values[shape->sources[i]] = x[first + i];
    }
    values[shape->n_values - 1] = 1;
    memcpy(y, nnl_recurrent_step(shape, self->network.weights, work, values),
           model->n_outputs * sizeof *y);
    for (size_t i = 0; i < shape->n_past; i++) {
        next[first + i] = values[shape->sources[i]];
    }
}

static filter begin(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                    double *work) {
    const nnl_recurrent_model *self = model->self;
    const nnl_recurrent *shape = self->network.shape;
    const filter at = filter_in(model, work);
    nnl_lagged_estimate(model, records, first, 0, at.x, nullptr);
    memcpy(at.x + self->delays.n_states, self->network.weights + shape->first_initial,
           at.n * sizeof *at.x);
    memset(at.covariance, 0, at.size * at.size * sizeof *at.covariance);
    for (size_t i = 0; i < at.n; i++) {
        at.covariance[i * (at.size + 1)] = self->doubt;
    }
    return at;
}

static void step_to_joint(const nnl_dynamic *model, const filter *at, double *joint, double *work) {
    nnl_recurrent_model_step(model, at->x, at->u, joint + at->n, at->next, work);
    memcpy(joint, at->next + model->n_states - at->n, at->n * sizeof *joint);
}

/* The joint covariance becomes J P J'. */
static void propagate(const nnl_dynamic *model, const filter *at, double *work) {
    const size_t n = at->n;
    double *past = at->x + model->n_states - n;
    for (size_t j = 0; j < n; j++) {
        const double value = past[j];
        past[j] += NUDGE;
        step_to_joint(model, at, at->nudged, work);
        past[j] = value;
        for (size_t i = 0; i < at->size; i++) {
            at->slopes[i * n + j] = (at->nudged[i] - at->joint[i]) / NUDGE;
        }
    }
    for (size_t i = 0; i < at->size; i++) {
        for (size_t j = 0; j < n; j++) {
            at->product[i * n + j] = nnl_dot(n, at->slopes + i * n, at->covariance + j * at->size);
        }
    }
    for (size_t i = 0; i < at->size; i++) {
        for (size_t j = 0; j <= i; j++) {
            at->covariance[i * at->size + j] = at->covariance[j * at->size + i] =
                nnl_dot(n, at->product + i * n, at->slopes + j * n);
        }
    }
}

/* Moves the estimate past one row, whose predicted outputs go to `y` unless that is nullptr. */
static void take_row(const nnl_dynamic *model, const filter *at, const nnl_dataset *records,
                     size_t row, double *const *y, double *work) {
    const nnl_recurrent_model *self = model->self;
    const double drift = y ? self->drift : 0;
    nnl_dataset_input_row(records, row, at->u);
    step_to_joint(model, at, at->joint, work);
    for (size_t o = 0; y && o < model->n_outputs; o++) {
        y[o][row] = at->joint[at->n + o];
    }
    if (self->doubt > 0 || drift > 0) {
        propagate(model, at, work);
        for (size_t i = at->n; i < at->size; i++) {
            nnl_rls_observe(at->size, at->covariance, i, 1,
                            records->targets[i - at->n][row] - at->joint[i], at->joint);
        }
        for (size_t i = 0; i < at->n; i++) {
            at->covariance[i * (at->size + 1)] += drift;
        }
    }
    memcpy(at->x, at->next, self->delays.n_states * sizeof *at->x);
    memcpy(at->x + self->delays.n_states, at->joint, at->n * sizeof *at->x);
}

void nnl_recurrent_model_estimate(const nnl_dynamic *model, const nnl_dataset *records,
                                  size_t first, size_t count, double *x, double *work) {
    const filter at = begin(model, records, first, work);
    for (size_t row = first; row < first + count; row++) {
        take_row(model, &at, records, row, nullptr, work);
    }
    memcpy(x, at.x, model->n_states * sizeof *x);
}

void nnl_recurrent_model_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                                       nnl_stretch stretch, double *const *y, double *work) {
    const filter at = begin(model, records, stretch.first, work);
    for (size_t row = stretch.first; row < stretch.first + stretch.count; row++) {
        take_row(model, &at, records, row, y, work);
    }
}

const char *nnl_recurrent_model_describe(const nnl_dynamic *model, nnl_arena *arena) {
    const nnl_recurrent_model *self = model->self;
    return nnl_format(arena, "%s of %zu units, nk %s", self->network.type->info.name,
                      ((const nnl_recurrent *)self->network.shape)->hidden.n_units,
                      nnl_orders_text(self->delays.nk, model->n_inputs, arena));
}

json_t *nnl_recurrent_model_save(const nnl_dynamic *model) {
    const nnl_recurrent_model *self = model->self;
    json_t *json = nnl_lags_save(&self->delays);
    json_object_update_new(json, nnl_stored_network(&self->network));
    json_object_set_new(json, "filter",
                        nnl_stored_numbers((double[]){self->doubt, self->drift}, 2));
    return json;
}

nnl_status nnl_recurrent_model_load(nnl_dynamic *model, json_t *json, nnl_where at,
                                    nnl_arena *arena, nnl_error *err) {
    const nnl_loader loader = {at, arena, err};
    nnl_recurrent_model self = {
        .network = {.n_inputs = model->n_inputs, .n_outputs = model->n_outputs}};
    double *variances = nullptr;
    NNL_TRY(nnl_lags_load(&loader, model, json, &self.delays));
    if (model->n_inputs == 0 || self.delays.n_terms != model->n_inputs + 1) {
        return NNL_FAIL_DAMAGED(&loader, "its lags do not suit its network");
    }
    NNL_TRY(nnl_load_network(&loader, json, &self.network));
    NNL_TRY(nnl_load_numbers(&loader, json, "filter", 2, &variances));
    if (!self.network.type->is_recurrent || variances[0] < 0 || variances[1] < 0) {
        return NNL_FAIL_DAMAGED(&loader, "its network is static, or a variance is negative");
    }
    self.doubt = variances[0];
    self.drift = variances[1];
    *model = nnl_recurrent_dynamic(model, &self, arena);
    return NNL_OK;
}
