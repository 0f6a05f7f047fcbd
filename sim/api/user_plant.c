#include "core/expr/scan.h"
#include "plants/builtin.h"
#include "sim/api/user_types.h"

typedef struct {
    nnl_plant_type type;
    nnl_builtin builtin;
    const nnloop_plant_type *given;
} user_plant;

/* One lane's values follow the Jacobian's room in the work. */
static void rates(const nnl_plant_lanes *lanes, const double *t, const double *x, double *dx) {
    const nnl_plant *plant = lanes->plant;
    const nnloop_plant_type *given = plant->self;
    const size_t n = plant->layout.n_states;
    double *own_x = lanes->work + 3 * n;
    double *own_dx = own_x + n;
    double *own_u = own_dx + n;
    double *own_params = own_u + plant->layout.n_inputs;
    for (size_t lane = 0; lane < lanes->width; lane++) {
        nnl_lane_get(lanes->width, lane, n, x, own_x);
        nnl_lane_get(lanes->width, lane, plant->layout.n_inputs, lanes->inputs, own_u);
        nnl_lane_get(lanes->width, lane, plant->n_params, lanes->params, own_params);
        given->rates(own_params, t[lane], own_x, own_u, own_dx);
        nnl_lane_set(lanes->width, lane, n, own_dx, dx);
    }
}

static nnl_status build(const void *settings, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err) {
    const nnloop_plant_type *given = ((const user_plant *)request->type)->given;
    NNL_TRY(nnl_builtin_build(settings, request, plant, arena, err));
    plant->self = given;
    plant->layout.discrete = given->is_discrete;
    plant->work_extra += 2 * plant->layout.n_states + plant->layout.n_inputs + plant->n_params;
    return NNL_OK;
}

/* The states and then the inputs. */
typedef struct {
    nnl_variable_info *items;
    size_t count;
} variables;

static nnl_status take_signals(const nnloop_signal *given, nnl_where at, variables *all,
                               nnl_arena *arena, nnl_error *err) {
    for (; given && given->name; given++) {
        if (!nnl_is_name(given->name) ||
            nnl_find_name(NNL_NAMES(all->items, all->count), given->name) != NNL_NONE) {
            return NNL_FAIL(err, at,
                            "the signal '%s' needs a name of its own, of letters, digits and _",
                            given->name);
        }
        *NNL_PUSH(arena, nnl_variable_info, all->items, all->count) = (nnl_variable_info){
            .name = given->name, .unit = given->unit, .is_angle = given->is_angle};
    }
    return NNL_OK;
}

nnl_status nnl_user_plant(const nnloop_plant_type *given, const nnl_plant_type **type,
                          nnl_arena *arena, nnl_error *err) {
    const nnl_where at = NNL_IN_FILE(given->name);
    user_plant *self = NNL_NEW(arena, user_plant, 1);
    nnl_builtin *builtin = &self->builtin;
    variables all = {0};
    size_t *outputs = nullptr;
    NNL_TRY(nnl_user_params(given->parameters, at, &builtin->params, arena, err));
    NNL_TRY(take_signals(given->states, at, &all, arena, err));
    builtin->n_states = all.count;
    NNL_TRY(take_signals(given->inputs, at, &all, arena, err));
    builtin->n_inputs = all.count - builtin->n_states;
    for (size_t i = 0; i < builtin->n_states; i++) {
        if (given->states[i].is_output) {
            *NNL_PUSH(arena, size_t, outputs, builtin->n_outputs) = i;
        }
    }
    if (!given->rates || !outputs || builtin->n_inputs == 0 ||
        builtin->n_states > NNL_MOST_STATES || builtin->n_inputs > NNL_MOST_INPUTS) {
        return NNL_FAIL(err, at,
                        "a plant type needs `rates`, 1 to %d inputs, and up to %d states, of which "
                        "one is_output",
                        NNL_MOST_INPUTS, NNL_MOST_STATES);
    }
    builtin->states = all.items;
    builtin->inputs = all.items + builtin->n_states;
    builtin->outputs = outputs;
    builtin->ops = (nnl_plant_ops){.rates = rates, .jacobian = nnl_builtin_jacobian};
    self->given = given;
    self->type = (nnl_plant_type){
        .info = {.name = given->name, .summary = given->summary ? given->summary : ""},
        .build = build,
        .builtin = builtin};
    *type = &self->type;
    return NNL_OK;
}
