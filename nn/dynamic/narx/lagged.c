#include "nn/dynamic/narx/lagged.h"

#include "core/text.h"
#include <string.h>

static nnl_status read_order(const nnl_node *node, const char *what, nnl_range range, size_t *order,
                             nnl_arena *arena, nnl_error *err) {
    *order = NNL_NONE;
    return node ? nnl_read_whole(node, what, range, order, arena, err) : NNL_OK;
}

static nnl_status read_for_inputs(const nnl_node *node, const char *what, nnl_range range,
                                  const nnl_identification *task, size_t **orders, nnl_error *err) {
    const nnl_names names = NNL_NAMES(task->blank.input_names, task->blank.n_inputs);
    const nnl_node **each = nullptr;
    *orders = NNL_NEW(task->arena, size_t, names.count);
    NNL_TRY(nnl_read_each(node, what, names, &each, task->arena, err));
    for (size_t j = 0; j < names.count; j++) {
        NNL_TRY(read_order(each[j], what, range, *orders + j, task->arena, err));
    }
    return NNL_OK;
}

nnl_status nnl_orders_read(const nnl_order_settings *given, size_t least_nk,
                           const nnl_identification *task, nnl_orders *orders, nnl_error *err) {
    orders->least_nk = least_nk;
    NNL_TRY(
        read_order(given->na, "na", (nnl_range){0, NNL_MOST_LAGS}, &orders->na, task->arena, err));
    NNL_TRY(
        read_for_inputs(given->nb, "nb", (nnl_range){1, NNL_MOST_LAGS}, task, &orders->nb, err));
    return read_for_inputs(given->nk, "nk", (nnl_range){(double)least_nk, NNL_MOST_DEAD_TIME}, task,
                           &orders->nk, err);
}

nnl_lags nnl_lags_new(const nnl_dynamic *model, size_t na, const size_t *nb, const size_t *nk) {
    nnl_lags lags = {model->n_outputs, model->n_inputs, na, nb, nk, na * model->n_outputs, 0};
    lags.n_terms = nnl_lags_newest(&lags, lags.n_inputs) + 1;
    for (size_t j = 0; j < lags.n_inputs; j++) {
        lags.n_states += nnl_lags_kept(&lags, j);
    }
    return lags;
}

static size_t given_or(size_t given, size_t otherwise) {
    return given != NNL_NONE ? given : otherwise;
}

nnl_lags nnl_lags_from(const nnl_dynamic *model, const nnl_orders *given, size_t na, size_t nb,
                       const size_t *nk, nnl_arena *arena) {
    size_t *taps = NNL_NEW(arena, size_t, model->n_inputs);
    size_t *delays = NNL_NEW(arena, size_t, model->n_inputs);
    for (size_t j = 0; j < model->n_inputs; j++) {
        taps[j] = given_or(given->nb[j], nb);
        delays[j] = given_or(given->nk[j], nk[j]);
    }
    return nnl_lags_new(model, given_or(given->na, na), taps, delays);
}

bool nnl_lags_equal(const nnl_lags *a, const nnl_lags *b) {
    const size_t size = a->n_inputs * sizeof *a->nb;
    return a->na == b->na && memcmp(a->nb, b->nb, size) == 0 && memcmp(a->nk, b->nk, size) == 0;
}

size_t nnl_lags_reach(const nnl_lags *lags) {
    size_t reach = lags->na;
    for (size_t j = 0; j < lags->n_inputs; j++) {
        reach = nnl_lags_kept(lags, j) > reach ? nnl_lags_kept(lags, j) : reach;
    }
    return reach;
}

const char *nnl_orders_text(const size_t *orders, size_t count, nnl_arena *arena) {
    const char *list = nullptr;
    bool differ = false;
    for (size_t j = 0; j < count; j++) {
        list = nnl_join(arena, list, ", ", nnl_format(arena, "%zu", orders[j]));
        differ = differ || orders[j] != orders[0];
    }
    return differ ? nnl_format(arena, "[%s]", list) : nnl_format(arena, "%zu", orders[0]);
}

const char *nnl_lags_text(const nnl_lags *lags, nnl_arena *arena) {
    return lags->n_inputs == 0 ? nnl_format(arena, "na %zu", lags->na)
                               : nnl_format(arena, "na %zu, nb %s, nk %s", lags->na,
                                            nnl_orders_text(lags->nb, lags->n_inputs, arena),
                                            nnl_orders_text(lags->nk, lags->n_inputs, arena));
}

json_t *nnl_lags_save(const nnl_lags *lags) {
    json_t *inputs = json_array();
    for (size_t j = 0; j < lags->n_inputs; j++) {
        json_array_append_new(inputs, json_pack("{s:I, s:I}", "nb", (json_int_t)lags->nb[j], "nk",
                                                (json_int_t)lags->nk[j]));
    }
    return json_pack("{s:I, s:o}", "na", (json_int_t)lags->na, "input_lags", inputs);
}

nnl_status nnl_lags_load(const nnl_loader *loader, const nnl_dynamic *model, json_t *json,
                         nnl_lags *lags) {
    size_t na = 0;
    size_t *nb = NNL_NEW(loader->arena, size_t, model->n_inputs);
    size_t *nk = NNL_NEW(loader->arena, size_t, model->n_inputs);
    NNL_TRY(nnl_load_count(loader, json, "na", 0, NNL_MOST_LAGS, &na));
    for (size_t j = 0; j < model->n_inputs; j++) {
        json_t *own = json_array_get(json_object_get(json, "input_lags"), j);
        NNL_TRY(nnl_load_count(loader, own, "nb", 1, NNL_MOST_LAGS, nb + j));
        NNL_TRY(nnl_load_count(loader, own, "nk", 0, NNL_MOST_DEAD_TIME, nk + j));
    }
    *lags = nnl_lags_new(model, na, nb, nk);
    return NNL_OK;
}

/* What predict_ahead needs comes first in the work, and then the step's own. */
static size_t room_to_predict(const nnl_lags *lags) {
    return 2 * lags->n_states + lags->n_inputs + lags->n_outputs;
}

void nnl_lagged_attach(nnl_dynamic *model, const nnl_lags *self, size_t step_work) {
    model->self = self;
    model->n_states = self->n_states;
    model->work_size = room_to_predict(self) + step_work;
    model->has_feedthrough = false;
    for (size_t j = 0; j < self->n_inputs; j++) {
        model->has_feedthrough = model->has_feedthrough || self->nk[j] == 0;
    }
}

/* NOLINTBEGIN(readability-non-const-parameter): the signature is the type table's */
void nnl_lagged_estimate(const nnl_dynamic *model, const nnl_dataset *records, size_t first,
                         size_t count, double *x, double *work) {
    const nnl_lags *lags = model->self;
    (void)work;
    for (size_t lag = 1; lag <= lags->na; lag++) {
        for (size_t o = 0; o < lags->n_outputs; o++) {
            *x++ = count == 0 ? 0 : records->targets[o][lag < count ? first + count - lag : first];
        }
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        for (size_t lag = 1; lag <= nnl_lags_kept(lags, j); lag++) {
            *x++ = records->inputs[j][lag < count ? first + count - lag : first];
        }
    }
}
/* NOLINTEND(readability-non-const-parameter) */

void nnl_lagged_predict_ahead(const nnl_dynamic *model, const nnl_dataset *records,
                              nnl_stretch stretch, double *const *y, double *work) {
    const nnl_lags *lags = model->self;
    double *x = work;
    double *unused = x + lags->n_states;
    double *u = unused + lags->n_states;
    double *outputs = u + lags->n_inputs;
    for (size_t i = 0; i < stretch.count; i++) {
        nnl_lagged_estimate(model, records, stretch.first, i, x, nullptr);
        nnl_dataset_input_row(records, stretch.first + i, u);
        model->type->step(model->self, x, u, outputs, unused, work + room_to_predict(lags));
        for (size_t o = 0; o < lags->n_outputs; o++) {
            y[o][stretch.first + i] = outputs[o];
        }
    }
}
