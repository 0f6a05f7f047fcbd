#include "plants/plant.h"

#define PLANT_TYPES(X)   \
    X(equations)         \
    X(transfer_function) \
    X(state_space)       \
    X(model)             \
    X(cartpole)          \
    X(arm)               \
    X(maglev)            \
    X(stirred_tank)      \
    X(cstr)              \
    X(wing_rock)         \
    X(dc_motor)          \
    X(dc_servo)          \
    X(manipulator)       \
    X(quadruple_tank)    \
    X(ball_and_beam)     \
    X(van_der_pol)       \
    X(duffing)

#define DECLARE(name) extern const nnl_plant_type nnl_plant_##name;
#define LIST(name) &nnl_plant_##name.info,

PLANT_TYPES(DECLARE)
static const nnl_type_info *types[NNL_MOST_TYPES] = {PLANT_TYPES(LIST)};

static const nnl_param common[] = {
    NNL_TEXT(nnl_plant_keys, type, NNL_REQUIRED, "The kind of plant"),
    NNL_NODE(nnl_plant_keys, params, 0, "Parameter values by name; events and sweeps change these"),
    NNL_NODE(nnl_plant_keys, initial, 0, "States at t = 0, by name; default: the operating point"),
    NNL_NODE(nnl_plant_keys, operating_point, 0,
             "States, outputs or inputs to fix, by name; the rest are solved for equilibrium"),
    NNL_NODE(nnl_plant_keys, outputs, 0, "The signals that follow the reference"),
    NNL_NODE(nnl_plant_keys, angles, 0, "Signals in radians whose errors wrap round"),
    NNL_NODE(nnl_plant_keys, units, 0, "Units by name, for the axes of figures"),
    NNL_TEXT(nnl_plant_keys, time_unit, 0,
             "For the axes of figures, as in s; a built-in plant has its own"),
    {0},
};

nnl_registry nnl_plant_registry = {"plant", types, NNL_COUNT(((const void *[]){PLANT_TYPES(LIST)})),
                                   common};

void nnl_plant_registry_add(const nnl_plant_type *type) {
    types[nnl_plant_registry.count] = &type->info;
    nnl_plant_registry.count++;
}
