/* The `reference` and `reference_model` sections. */
#include "sim/scenario/sections.h"

const nnl_param nnl_reference_model_params[] = {
    NNL_VECTOR(nnl_transfer, num, NNL_REQUIRED, NNL_ANY, "Numerator, in descending powers"),
    NNL_VECTOR(nnl_transfer, den, NNL_REQUIRED, NNL_ANY, "Denominator, likewise"),
    NNL_FLAG(nnl_transfer, discrete, false, "Powers of z at the sample time, not of s"),
    {0},
};

static void drop_leading_zeros(nnl_vector *polynomial) {
    while (polynomial->count > 1 && polynomial->values[0] == 0) {
        polynomial->values++;
        polynomial->count--;
    }
}

static nnl_status read_model(const nnl_node *node, double sample_time, nnl_reference_model *model,
                             nnl_arena *arena, nnl_error *err) {
    nnl_transfer *transfer = &model->transfer;
    NNL_TRY(
        nnl_params_read(node, "reference_model", nnl_reference_model_params, transfer, arena, err));
    drop_leading_zeros(&transfer->num);
    drop_leading_zeros(&transfer->den);
    if (transfer->den.values[0] == 0 || transfer->den.count > NNL_FILTER_MOST_ORDER + 1 ||
        transfer->num.count > transfer->den.count) {
        return NNL_FAIL(err, nnl_node_where(node, "den"),
                        "den needs an order no lower than num's and at most %d, as in num: [9], "
                        "den: [1, 6, 9]",
                        NNL_FILTER_MOST_ORDER);
    }
    const nnl_linear system = nnl_linear_from_transfer(transfer, arena);
    if (!nnl_linear_is_stable(&system, arena)) {
        return NNL_FAIL(err, nnl_node_where(node, "den"), "the reference model is not stable; %s",
                        transfer->discrete
                            ? "the roots of den must lie inside the unit circle"
                            : "the roots of den must lie to the left, or add 'discrete: true'");
    }
    model->filter = nnl_filter_from_transfer(transfer, sample_time, arena);
    if (!nnl_all_finite(model->filter.order, model->filter.rest) || model->filter.gain == 0) {
        return NNL_FAIL(
            err, nnl_node_where(node, "num"),
            "the reference model has no steady gain, so it follows nothing; change num");
    }
    return NNL_OK;
}

nnl_status nnl_read_references(nnl_scenario *self, nnl_arena *arena, nnl_error *err) {
    const nnl_layout *layout = &self->plant.layout;
    const nnl_names names = nnl_layout_output_names(layout, arena);
    const nnl_node **signals = nullptr;
    const nnl_node **models = nullptr;
    NNL_TRY(nnl_read_each(self->keys.reference, "reference", names, &signals, arena, err));
    NNL_TRY(
        nnl_read_each(self->keys.reference_model, "reference_model", names, &models, arena, err));
    self->references = NNL_NEW(arena, nnl_signal, names.count);
    self->reference_info = NNL_NEW(arena, nnl_reference_info, names.count);
    for (size_t i = 0; i < names.count; i++) {
        const double centre = self->nominal.operating_point.signals[layout->outputs[i]];
        const nnl_signal_use use = {&self->clock, nnl_name_at(names, i), centre, true};
        if (signals[i]) {
            NNL_TRY(nnl_signal_read(signals[i], use, &self->references[i], arena, err));
        } else {
            nnl_signal_add_constant(&self->references[i], centre, arena);
        }
        const nnl_range range = self->references[i].range;
        if (!isfinite(range.low) || !isfinite(range.high)) {
            return NNL_FAIL(
                err, signals[i] ? signals[i]->at : self->keys.plant->at,
                "the reference for %s is not finite; give one, or plant.operating_point", use.name);
        }
        nnl_reference_model *model = models[i] ? NNL_NEW(arena, nnl_reference_model, 1) : nullptr;
        if (model) {
            NNL_TRY(read_model(models[i], self->clock.period, model, arena, err));
        }
        self->reference_info[i] = (nnl_reference_info){signals[i] != nullptr, range, model};
    }
    return NNL_OK;
}
