/* The type arx:  y(k) = L phi(k),  by least squares. */
#include "core/text.h"
#include "nn/dynamic/narx/search.h"

enum { MOST_SHOWN_TERMS = 12, MOST_SHOWN_OUTPUTS = 3 };

typedef struct {
    nnl_order_settings orders;
    bool offset;
} settings;

static const nnl_param params[] = {
    NNL_ORDER_PARAMS,
    NNL_FLAG(settings, offset, true, "Adds a constant term, for data that does not rest at 0"),
    {0},
};

/* An equation in the data's units, as it grows. */
typedef struct {
    const char *text;
    double offset;
    nnl_arena *arena;
} equation;

static void append(equation *self, double value, const char *factor) {
    self->text = self->text ? nnl_format(self->arena, "%s %c %.6g%s", self->text,
                                         value < 0 ? '-' : '+', fabs(value), factor)
                            : nnl_format(self->arena, "%.6g%s", value, factor);
}

static void add_term(equation *self, double scaled, const nnl_scaling *scaling,
                     const char *const *names, size_t column, size_t lag) {
    const double value = scaled / scaling->spreads[column];
    self->offset -= value * scaling->centres[column];
    append(self, value,
           lag > 0 ? nnl_format(self->arena, " %s(k-%zu)", names[column], lag)
                   : nnl_format(self->arena, " %s(k)", names[column]));
}

static const char *equation_text(const nnl_dynamic *model, size_t output, bool has_offset,
                                 nnl_arena *arena) {
    const nnl_narx *narx = model->self;
    const nnl_lags *lags = &narx->lags;
    const double *row = narx->linear + output * lags->n_terms;
    const double spread = model->outputs.spreads[output];
    equation sum = {nullptr, model->outputs.centres[output] + spread * row[lags->n_terms - 1],
                    arena};
    for (size_t i = 0; i < lags->na * lags->n_outputs; i++) {
        add_term(&sum, spread * *row++, &model->outputs, model->output_names, i % lags->n_outputs,
                 i / lags->n_outputs + 1);
    }
    for (size_t j = 0; j < lags->n_inputs; j++) {
        for (size_t lag = lags->nk[j]; lag <= nnl_lags_kept(lags, j); lag++) {
            add_term(&sum, spread * *row++, &model->inputs, model->input_names, j, lag);
        }
    }
    if (has_offset) {
        append(&sum, sum.offset, "");
    }
    return nnl_format(arena, "%s(k) = %s", model->output_names[output], sum.text);
}

static nnl_status identify(const void *config, const nnl_identification *task,
                           nnl_identified *result, nnl_error *err) {
    const settings *given = config;
    nnl_orders orders;
    nnl_arx_found found;
    NNL_TRY(nnl_orders_read(&given->orders, 0, task, &orders, err));
    NNL_TRY(nnl_arx_search(task, &orders, given->offset, &found, err));
    *result = found.identified;
    const nnl_dynamic *model = &result->model;
    const nnl_lags *lags = model->self;
    if (lags->n_terms <= MOST_SHOWN_TERMS && model->n_outputs <= MOST_SHOWN_OUTPUTS) {
        for (size_t o = 0; o < model->n_outputs; o++) {
            nnl_identified_remark(result, equation_text(model, o, given->offset, task->arena),
                                  task->arena);
        }
    }
    return NNL_OK;
}

const nnl_dynamic_type nnl_dynamic_arx = {
    .info = {"arx", "A linear difference equation, by least squares", params, sizeof(settings)},
    .identify = identify,
    NNL_NARX_FUNCTIONS,
};
