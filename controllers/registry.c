#include "controllers/controller.h"

#define CONTROLLER_TYPES(X) \
    X(pid)                  \
    X(lqr)                  \
    X(state_feedback)       \
    X(nn_mrac)              \
    X(nn_pid)               \
    X(nn_str)               \
    X(nn_mpc)               \
    X(nn_imc)               \
    X(narma_l2)             \
    X(indirect_mrac)        \
    X(neuro_fuzzy)          \
    X(model_free)           \
    X(feedback_error)       \
    X(clone)                \
    X(expert)               \
    X(ase_ace)              \
    X(adhdp)                \
    X(q_learning)           \
    X(policy_gradient)      \
    X(random_search)        \
    X(equations)            \
    X(open_loop)

#define DECLARE(name) extern const nnl_controller_type nnl_controller_##name;
#define LIST(name) &nnl_controller_##name.info,

CONTROLLER_TYPES(DECLARE)
static const nnl_type_info *types[NNL_MOST_TYPES] = {CONTROLLER_TYPES(LIST)};

static const char *const setpoints[] = {"model", "reference", nullptr};

static const nnl_param common[] = {
    NNL_TEXT(nnl_controller_keys, type, NNL_REQUIRED, "The kind of controller"),
    NNL_CHOICE(nnl_controller_keys, setpoint, setpoints,
               "What a law that has no use for the reference model is given to follow"),
    NNL_WHOLE(nnl_controller_keys, seed, 0, 0, 1e15,
              "Of a design that trains at random, together with the scenario's"),
    NNL_TEXT(nnl_controller_keys, load, 0,
             "What it learned before: the NAME.learned.json of a run"),
    NNL_FLAG(nnl_controller_keys, frozen, false, "Learns nothing during the run"),
    NNL_REAL(
        nnl_controller_keys, observer, 1, NNL_BETWEEN(1e-4, 1e4), nullptr,
        "If it needs more than is measured: higher follows the sensors faster, lower is calmer"),
    {0},
};

nnl_registry nnl_controller_registry = {
    "controller", types, NNL_COUNT(((const void *[]){CONTROLLER_TYPES(LIST)})), common};

void nnl_controller_registry_add(const nnl_controller_type *type) {
    types[nnl_controller_registry.count] = &type->info;
    nnl_controller_registry.count++;
}
