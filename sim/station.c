#include "sim/station.h"

#include "controllers/step/handover.h"
#include "sim/loop/block.h"

static nnl_station_output output_of(const nnl_scenario *scenario, const nnl_controller *controller,
                                    size_t output) {
    const nnl_layout *layout = &scenario->plant.layout;
    const nnl_reference_model *model = scenario->reference_info[output].model;
    nnl_station_output self = {
        .model = model ? &model->filter : nullptr,
        .is_angle = nnl_layout_output(layout, output)->is_angle,
        .start = scenario->initial[layout->outputs[output]],
    };
    for (size_t slot = 0; slot < controller->n_reads; slot++) {
        if (controller->reads[slot] == layout->outputs[output]) {
            self.is_measured = true;
            self.slot = slot;
        }
    }
    return self;
}

static nnl_station_places places_of(const nnl_station *self) {
    const nnl_guarded *law = &self->guarded;
    nnl_station_places at;
    at.inputs = 0;
    at.slacks = law->n_inputs;
    at.peaks = at.slacks + law->n_inputs;
    at.handover = at.peaks + law->n_inputs;
    at.measured = at.handover + nnl_handover_size(law->n_inputs);
    at.references = at.measured + law->n_measured;
    at.targets = at.references + self->n_rows * law->n_outputs;
    at.law = at.models = at.targets + law->n_outputs;
    for (size_t o = 0; o < law->n_outputs; o++) {
        at.law += self->outputs[o].model ? self->outputs[o].model->order : 0;
    }
    return at;
}

nnl_station nnl_station_of(const nnl_scenario *scenario, const nnl_controller *controller,
                           nnl_arena *arena) {
    const nnl_layout *layout = &scenario->plant.layout;
    nnl_station_input *inputs = NNL_NEW(arena, nnl_station_input, layout->n_inputs);
    nnl_station_output *outputs = NNL_NEW(arena, nnl_station_output, layout->n_outputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        const nnl_actuator *actuator = &scenario->actuators[i];
        inputs[i] = (nnl_station_input){actuator->min, actuator->max,
                                        actuator->rate * scenario->clock.period,
                                        scenario->nominal.operating_point.inputs[i]};
    }
    for (size_t o = 0; o < layout->n_outputs; o++) {
        outputs[o] = output_of(scenario, controller, o);
    }
    nnl_station self = {
        .guarded = {controller->law, controller->constants, controller->n_reads, layout->n_outputs,
                    layout->n_inputs},
        .inputs = inputs,
        .outputs = outputs,
        .n_rows = controller->n_references > 0 ? controller->n_references : 1,
        .takes_reference = controller->takes_reference,
        .numerator = scenario->clock.numerator,
        .denominator = scenario->clock.denominator,
        .rng = nnl_run_stream(scenario->keys.seed, 0, NNL_STREAM_CONTROLLER, 0),
    };
    self.at = places_of(&self);
    return self;
}
