/* The steady outputs against each constant input. */
#include "sim/identify/figures/figures.h"

#include "core/text.h"
#include "sim/identify/steady.h"

enum { LEVELS = 25 };
enum { FEWEST_SETTLING_STEPS = 2000, MOST_SETTLING_STEPS = 30000, SETTLING_STEPS_PER_ROW = 4 };

typedef struct {
    nnl_range range;          /* of the input */
    const double *at[LEVELS]; /* scaled outputs */
} static_curve;

static size_t settling_steps(const nnl_identify_study *study) {
    const size_t by_length = SETTLING_STEPS_PER_ROW * study->data.samples.data.rows;
    return by_length < FEWEST_SETTLING_STEPS ? FEWEST_SETTLING_STEPS
                                             : nnl_at_most(by_length, MOST_SETTLING_STEPS);
}

/* The other inputs stay at their means, which scale to 0. */
static static_curve static_curve_of(const nnl_identify_study *study, const nnl_dynamic *model,
                                    size_t input) {
    const nnl_scaling *scaling = &model->inputs;
    static_curve self = {.range = {scaling->lows[input], scaling->highs[input]}};
    double *u = NNL_NEW(study->arena, double, model->n_inputs);
    for (size_t i = 0; i < LEVELS; i++) {
        u[input] =
            (nnl_along(self.range, i, LEVELS) - scaling->centres[input]) / scaling->spreads[input];
        self.at[i] = nnl_steady_outputs(model, &study->parts[study->n_tests].scores->rows, u,
                                        settling_steps(study), study->arena);
    }
    return self;
}

static size_t count_settled(const static_curve *self, size_t output) {
    size_t count = 0;
    for (size_t i = 0; i < LEVELS; i++) {
        count += isfinite(self->at[i][output]) != 0;
    }
    return count;
}

static nnl_status add_static_curve(nnl_identify_study *study, const nnl_figure *figure,
                                   const static_curve *values, size_t o, nnl_curve curve,
                                   nnl_error *err) {
    const nnl_scaling *scaling = &study->result.model.outputs;
    FILE *file = nullptr;
    NNL_TRY(nnl_identify_curve(study, figure, curve, &file, err));
    for (size_t i = 0; i < LEVELS; i++) {
        const double y = scaling->centres[o] + scaling->spreads[o] * values->at[i][o];
        if (isfinite(y)) {
            nnl_write(file, "%.9g %.9g", nnl_along(values->range, i, LEVELS), y);
            figure->panels[figure->n_panels - 1].range =
                nnl_range_with(figure->panels[figure->n_panels - 1].range, y);
        }
        nnl_write(file, "\n");
    }
    return NNL_OK;
}

static nnl_figure *static_figure(nnl_identify_study *study, size_t input, nnl_range range) {
    const nnl_dynamic *model = &study->result.model;
    const char *name = model->input_names[input];
    const char *unit = nnl_unit_of(model->input_units, input);
    nnl_arena *arena = study->arena;
    nnl_figure *figure = nnl_figures_add(
        &study->figures, nnl_format(arena, "static%zu", input + 1),
        nnl_format(arena, "Static curve: where the model settles for a constant %s%s", name,
                   model->n_inputs > 1 ? ", with the other inputs at their means" : ""),
        nnl_axis_label(name, unit, arena), arena);
    figure->x_range = range;
    return figure;
}

/* An integrator rests at one level of its input, and that is no curve. */
nnl_status nnl_draw_static_curve(nnl_identify_study *study, size_t input, nnl_error *err) {
    const nnl_dynamic *model = &study->result.model;
    const static_curve own = static_curve_of(study, model, input);
    const static_curve linear =
        nnl_has_rival(study) ? static_curve_of(study, &study->linear->model, input) : own;
    nnl_figure *figure = nullptr;
    const char *restless = nullptr;
    size_t most_missing = 0;
    for (size_t o = 0; o < nnl_at_most(model->n_outputs, NNL_MOST_DRAWN_OUTPUTS); o++) {
        const size_t missing = LEVELS - count_settled(&own, o);
        restless =
            missing > 0 ? nnl_join(study->arena, restless, ", ", model->output_names[o]) : restless;
        most_missing = missing > most_missing ? missing : most_missing;
        if (missing + 1 >= LEVELS) {
            continue;
        }
        figure = figure ? figure : static_figure(study, input, own.range);
        nnl_figure_panel(figure, model->output_names[o], nnl_unit_of(model->output_units, o),
                         study->arena);
        if (nnl_has_rival(study) && count_settled(&linear, o) > 1) {
            NNL_TRY(add_static_curve(study, figure, &linear, o,
                                     (nnl_curve){"linear model", .colour = NNL_LINEAR_COLOUR},
                                     err));
        }
        NNL_TRY(add_static_curve(
            study, figure, &own, o,
            (nnl_curve){"model", .stroke = NNL_PATH, .colour = NNL_MODEL_COLOUR}, err));
    }
    if (restless) {
        nnl_findings_remark(
            &study->findings,
            nnl_format(study->arena,
                       "There is no steady state of %s at %zu of %d levels of %s: the model "
                       "integrates, oscillates or takes over %zu rows to settle.",
                       restless, most_missing, LEVELS, model->input_names[input],
                       settling_steps(study)));
    }
    return NNL_OK;
}
