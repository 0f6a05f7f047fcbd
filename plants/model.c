/* An identified model as a discrete plant. Its states are the outputs, in the data's units, and
 * then the model's own:
 *
 *     x(k+1) = f(x(k), u(k)),    y(k+1) = h(x(k+1), u(k))
 *
 * So an output shows the input that was held up to its instant, as in every other plant. */
#include "core/expr/scan.h"
#include "core/file.h"
#include "core/lanes.h"
#include "core/text.h"
#include "nn/dynamic/file.h"
#include "plants/plant.h"

static constexpr double SAMPLE_TIME_SLACK = 0.01;

typedef struct {
    const char *file;
} settings;

static const nnl_param params[] = {
    NNL_TEXT(settings, file, NNL_REQUIRED, "A model.json from 'nnloop identify'"),
    {0},
};

/* One lane's values, in the model's scaled units. */
typedef struct {
    double *x, *next, *u, *y, *work;
} scratch;

static size_t scratch_size(const nnl_dynamic *model) {
    return model->work_size + 2 * model->n_states + model->n_inputs + model->n_outputs;
}

static scratch scratch_at(const nnl_dynamic *model, double *room) {
    double *x = room + model->work_size;
    double *u = x + 2 * model->n_states;
    return (scratch){x, x + model->n_states, u, u + model->n_inputs, room};
}

static void take_inputs(const nnl_dynamic *model, const double *inputs, size_t stride, double *u) {
    for (size_t i = 0; i < model->n_inputs; i++) {
        u[i] = (inputs[i * stride] - model->inputs.centres[i]) / model->inputs.spreads[i];
    }
}

static void give_outputs(const nnl_dynamic *model, const double *y, size_t stride, double *states) {
    for (size_t o = 0; o < model->n_outputs; o++) {
        states[o * stride] = model->outputs.centres[o] + model->outputs.spreads[o] * y[o];
    }
}

static void rates(const nnl_plant_lanes *lanes, const double *t, const double *x, double *next) {
    const nnl_dynamic *model = lanes->plant->self;
    const size_t width = lanes->width;
    const size_t own = model->n_outputs * width;
    const scratch s = scratch_at(model, lanes->work);
    (void)t;
    for (size_t lane = 0; lane < width; lane++) {
        take_inputs(model, lanes->inputs + lane, width, s.u);
        nnl_lane_get(width, lane, model->n_states, x + own, s.x);
        model->type->step(model->self, s.x, s.u, s.y, s.next, s.work);
        nnl_lane_set(width, lane, model->n_states, s.next, next + own);
        model->type->step(model->self, s.next, s.u, s.y, s.x, s.work);
        give_outputs(model, s.y, width, next + lane);
    }
}

static double unit_of(const nnl_plant *plant, size_t column) {
    const nnl_dynamic *model = plant->self;
    const size_t n = plant->layout.n_states;
    return column < n ? 1 : model->inputs.spreads[column - n];
}

static void jacobian(const nnl_plant_lanes *lane, double t, const double *x, double *matrix) {
    nnl_plant_differences(lane, t, x, unit_of, lane->work + scratch_size(lane->plant->self),
                          matrix);
}

/* The model's own estimate, from a record in which nothing moves. */
static void infer_states(const nnl_plant *plant, const double *inputs, double *states,
                         nnl_arena *arena) {
    const nnl_dynamic *model = plant->self;
    const scratch s = scratch_at(model, nnl_dynamic_work(model, arena));
    const size_t rows = model->warmup + model->n_states;
    const nnl_dataset still = nnl_dataset_new(rows + 1, model->n_inputs, model->n_outputs, arena);
    take_inputs(model, inputs, 1, s.u);
    nnl_scaling_apply(&model->outputs, states, s.y);
    for (size_t i = 0; i < model->n_inputs; i++) {
        nnl_lanes_fill(still.rows, s.u[i], still.inputs[i]);
    }
    for (size_t o = 0; o < model->n_outputs; o++) {
        nnl_lanes_fill(still.rows, s.y[o], still.targets[o]);
    }
    model->type->estimate(model, &still, 0, rows, states + model->n_outputs, s.work);
}

static const nnl_plant_ops ops = {.rates = rates, .jacobian = jacobian};

/* Each run of characters that a name cannot hold becomes one _, and none is left at either end. */
static const char *as_name(const char *text, nnl_arena *arena) {
    const char *name = nullptr;
    const char *gap = "";
    while (*text) {
        size_t length = 1;
        while (((unsigned char)text[length] & 0xC0U) == 0x80U) {
            length++;
        }
        const char *character = nnl_substring(arena, text, length);
        const bool fits = nnl_is_name(character) || nnl_is_digit(*text);
        name = fits ? nnl_join(arena, name, gap, character) : name;
        gap = fits ? "" : "_";
        text += length;
    }
    return name && nnl_is_name(name) ? name : nnl_format(arena, "_%s", name ? name : "");
}

/* By an earlier signal, or by a column that the trace adds. */
static bool is_taken(const char *name, const nnl_variable_info *earlier, size_t count,
                     nnl_arena *arena) {
    static const char *const suffixes[] = {"", "_ref", "_model", "_measured"};
    bool taken = strcmp(name, "t") == 0;
    for (size_t i = 0; i < count * NNL_COUNT(suffixes); i++) {
        const char *other = earlier[i / NNL_COUNT(suffixes)].name;
        const char *suffix = suffixes[i % NNL_COUNT(suffixes)];
        taken |= strcmp(name, nnl_format(arena, "%s%s", other, suffix)) == 0 ||
                 strcmp(other, nnl_format(arena, "%s%s", name, suffix)) == 0;
    }
    return taken;
}

/* Outputs, and then inputs. */
static nnl_variable_info *name_signals(const nnl_dynamic *model, nnl_arena *arena) {
    const size_t p = model->n_outputs;
    nnl_variable_info *named = NNL_NEW(arena, nnl_variable_info, p + model->n_inputs);
    for (size_t i = 0; i < p + model->n_inputs; i++) {
        const char *name =
            as_name(i < p ? model->output_names[i] : model->input_names[i - p], arena);
        while (is_taken(name, named, i, arena)) {
            name = nnl_format(arena, "%s_", name);
        }
        named[i].name = name;
        named[i].unit = i < p ? model->output_units[i] : model->input_units[i - p];
    }
    return named;
}

static nnl_layout lay_out(const nnl_dynamic *model, nnl_arena *arena) {
    const size_t p = model->n_outputs;
    const size_t n = p + model->n_states;
    nnl_variable_info *named = name_signals(model, arena);
    const nnl_layout layout = {
        .n_states = n,
        .n_signals = n,
        .n_inputs = model->n_inputs,
        .n_outputs = p,
        .signals = NNL_NEW(arena, nnl_variable_info, n),
        .inputs = named + p,
        .outputs = NNL_NEW(arena, size_t, p),
        .discrete = true,
    };
    for (size_t o = 0; o < p; o++) {
        layout.signals[o] = named[o];
        layout.outputs[o] = o;
    }
    for (size_t i = p; i < n; i++) {
        layout.signals[i] = (nnl_variable_info){
            .name = nnl_format(arena, "internal state %zu", i - p + 1), .role = NNL_INTERNAL};
    }
    return layout;
}

static const nnl_plant_origin *origin_of(const nnl_dynamic *model, size_t n_states,
                                         nnl_arena *arena) {
    double *centres = NNL_NEW(arena, double, n_states + model->n_inputs);
    nnl_range *ranges = NNL_NEW(arena, nnl_range, n_states + model->n_inputs);
    for (size_t i = 0; i < n_states + model->n_inputs; i++) {
        const nnl_scaling *scaling = i < n_states ? &model->outputs : &model->inputs;
        const size_t column = i < n_states ? i : i - n_states;
        const bool is_logged = column < scaling->count;
        centres[i] = is_logged ? scaling->centres[column] : 0;
        ranges[i] = is_logged ? (nnl_range){scaling->lows[column], scaling->highs[column]}
                              : (nnl_range)NNL_ANY_OR_INFINITE;
    }
    const nnl_plant_origin origin = {model->n_outputs, centres, ranges, infer_states};
    return NNL_COPY(arena, nnl_plant_origin, &origin, 1);
}

static nnl_status build(const void *config, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    const settings *given = config;
    const nnl_where at = nnl_node_where(request->node, "file");
    if (request->keys.params || !request->models) {
        return NNL_FAIL(err, nnl_node_where(request->node, "params"),
                        "an identified model has no params to set or fit; use a plant that is "
                        "built in or typed as equations");
    }
    nnl_dynamic *model = NNL_NEW(arena, nnl_dynamic, 1);
    NNL_TRY(nnl_dynamic_load(nnl_path_from(at, given->file, arena), request->models, model, arena,
                             err));
    if (fabs(request->sample_time / model->sample_time - 1) > SAMPLE_TIME_SLACK) {
        return NNL_FAIL(err, at,
                        "this model steps every %g, and sample_time is %g; set sample_time to %g",
                        model->sample_time, request->sample_time, model->sample_time);
    }
    if (model->n_inputs == 0) {
        return NNL_FAIL(err, at, "this model has no input to control; identify it with inputs");
    }
    *plant = (nnl_plant){
        .ops = &ops,
        .self = model,
        .layout = lay_out(model, arena),
    };
    plant->work_extra = scratch_size(model) + 3 * plant->layout.n_states;
    plant->origin = origin_of(model, plant->layout.n_states, arena);
    return NNL_OK;
}

const nnl_plant_type nnl_plant_model = {
    .info = {"model", "A dynamic model that was identified from data", params, sizeof(settings)},
    .build = build,
};
