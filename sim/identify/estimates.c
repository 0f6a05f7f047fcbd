#include "sim/identify/estimates.h"

#include "core/text.h"
#include "sim/identify/grey_box/model.h"
#include "sim/report/json.h"
#include <string.h>

static const char *add_pair(const char *pairs, const char *column, const char *signal,
                            nnl_arena *arena) {
    return strcmp(column, signal) == 0
               ? pairs
               : nnl_join(arena, pairs, ", ", nnl_format(arena, "%s is %s", signal, column));
}

static void remark_on_pairs(const nnl_box *box, const nnl_dynamic *log, nnl_findings *findings) {
    const nnl_layout *layout = &box->plant.layout;
    nnl_arena *arena = findings->arena;
    const char *pairs = nullptr;
    for (size_t i = 0; i < log->n_inputs; i++) {
        pairs = add_pair(pairs, log->input_names[box->columns[i]], layout->inputs[i].name, arena);
    }
    for (size_t o = 0; o < log->n_outputs; o++) {
        pairs = add_pair(pairs, log->output_names[o], layout->signals[box->signals[o]].name, arena);
    }
    if (pairs) {
        nnl_findings_remark(findings, nnl_format(arena,
                                                 "The plant's signals were paired with the columns "
                                                 "in order: %s.",
                                                 pairs));
    }
}

nnl_status nnl_estimates_prepare(nnl_identify_study *study, nnl_error *err) {
    if (study->plan.type != &nnl_dynamic_grey_box.info) {
        return NNL_OK;
    }
    const nnl_identify_settings *settings = &study->plan.keys.settings;
    const nnl_samples *samples = &study->data.samples;
    const nnl_dynamic log = {.n_inputs = samples->data.n_inputs,
                             .n_outputs = samples->data.n_targets,
                             .input_names = samples->input_names,
                             .output_names = samples->target_names,
                             .sample_time = study->data.sample_time};
    const char *name = nullptr;
    nnl_typed typed;
    nnl_box box;
    nnl_unknowns unknowns;
    NNL_TRY(nnl_typed_read(settings->model, settings->registry, (void *)&name, &typed, study->arena,
                           err));
    NNL_TRY(nnl_box_read(*(nnl_box_settings *)typed.settings, &log, &box, study->arena, err));
    NNL_TRY(nnl_unknowns_read(&box, &unknowns, study->arena, err));
    for (size_t j = 0; j < unknowns.count; j++) {
        NNL_PUSH(study->arena, nnl_estimate, study->result.estimates, study->result.n_estimates)
            ->name = unknowns.items[j].name;
    }
    remark_on_pairs(&box, &log, &study->findings);
    return NNL_OK;
}

void nnl_estimates_add_facts(const nnl_identified *result, nnl_facts *facts, nnl_arena *arena) {
    for (size_t j = 0; j < result->n_estimates; j++) {
        const nnl_estimate *own = &result->estimates[j];
        const char *owner = nnl_format(arena, "params.%s", own->name);
        nnl_facts_add(facts, owner, "value", own->value, arena);
        nnl_facts_add(facts, owner, "low", own->low, arena);
        nnl_facts_add(facts, owner, "high", own->high, arena);
    }
}

void nnl_estimates_add_json(const nnl_identified *result, json_t *json) {
    for (size_t j = 0; j < result->n_estimates; j++) {
        const nnl_estimate *estimate = &result->estimates[j];
        json_t *own = nnl_json_child(nnl_json_child(json, "params"), estimate->name);
        nnl_json_set_real(own, "value", estimate->value);
        nnl_json_set_real(own, "low", estimate->low);
        nnl_json_set_real(own, "high", estimate->high);
        nnl_json_set_real(own, "start", estimate->start);
    }
}

/* With enough digits to show the interval's width. */
static void add_value(nnl_sheet *sheet, double value, double width, nnl_arena *arena) {
    nnl_sheet_number(sheet, value, "open", arena);
    const double digits = fmin(2 + log10(fabs(value) / width), 9);
    if (width > 0 && digits > 4) {
        sheet->cells[sheet->n_cells - 1].text = nnl_format(arena, "%.*g", (int)ceil(digits), value);
    }
}

void nnl_estimates_tabulate(const nnl_identified *result, nnl_findings *findings) {
    static const char *const headings[] = {"parameter", "estimate",    "low",
                                           "high",      "first guess", nullptr};
    nnl_arena *arena = findings->arena;
    nnl_sheet *sheet =
        result->n_estimates > 0
            ? nnl_findings_sheet(findings, "Parameters, with 95% confidence intervals", headings)
            : nullptr;
    for (size_t j = 0; j < result->n_estimates; j++) {
        const nnl_estimate *own = &result->estimates[j];
        nnl_sheet_text(sheet,
                       own->unit ? nnl_format(arena, "%s (%s)", own->name, own->unit) : own->name,
                       arena);
        add_value(sheet, own->value, own->high - own->low, arena);
        add_value(sheet, own->low, own->high - own->low, arena);
        add_value(sheet, own->high, own->high - own->low, arena);
        nnl_sheet_number(sheet, own->start, "", arena);
    }
}
