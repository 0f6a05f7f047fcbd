#include "sim/api/user_types.h"

#include "core/expr/scan.h"
#include "core/text.h"
#include "sim/api/call.h"
#include <pthread.h>

nnl_status nnl_user_params(const nnloop_parameter *given, nnl_where at, const nnl_param **table,
                           nnl_arena *arena, nnl_error *err) {
    nnl_param *params = nullptr;
    size_t count = 0;
    for (; given && given->name; given++) {
        const bool is_free = given->low == 0 && given->high == 0;
        const nnl_range range = is_free ? (nnl_range)NNL_ANY : (nnl_range){given->low, given->high};
        if (!nnl_is_name(given->name) ||
            nnl_find_name(NNL_NAMES(params, count), given->name) != NNL_NONE ||
            !(given->fallback >= range.low && given->fallback <= range.high)) {
            return NNL_FAIL(
                err, at,
                "the parameter '%s' needs a name of its own, of letters, digits and _, and a "
                "fallback within its range",
                given->name);
        }
        const nnl_param param = {
            given->name, NNL_PARAM_REAL, count * sizeof(double),         given->fallback,
            range,       given->unit,    given->help ? given->help : "", nullptr};
        *NNL_PUSH(arena, nnl_param, params, count) = param;
    }
    (void)NNL_PUSH(arena, nnl_param, params, count);
    *table = params;
    return NNL_OK;
}

/* `earlier` holds the names that this call adds to the same registry. */
static nnl_status check_name(const nnl_registry *registry, const char *name, nnl_names earlier,
                             nnl_arena *arena, nnl_error *err) {
    if (!nnl_is_name(name) ||
        nnl_find_word(nnl_registry_names(registry, arena), name) != NNL_NONE ||
        nnl_find_word(earlier, name) != NNL_NONE) {
        return NNL_FAIL(err, NNL_IN_FILE(name),
                        "a %s type needs a name that no other has, of letters, digits and _",
                        registry->kind);
    }
    return registry->count + earlier.count < NNL_MOST_TYPES
               ? NNL_OK
               : NNL_FAIL(err, NNL_IN_FILE(name), "there can be at most %d %s types",
                          NNL_MOST_TYPES, registry->kind);
}

/* Adds all of them, or none. */
static nnl_status add(void *context, nnl_arena *arena, nnl_error *err) {
    const nnloop_types *types = context;
    const nnl_plant_type *plants[NNL_MOST_TYPES];
    const nnl_controller_type *controllers[NNL_MOST_TYPES];
    size_t n_plants = 0;
    size_t n_controllers = 0;
    NNL_NEEDS(types);
    if (types->version != NNLOOP_TYPES_VERSION) {
        return NNL_FAIL(err, NNL_NOWHERE,
                        "these types have version %d, and this nnloop takes %d; set .version = "
                        "NNLOOP_TYPES_VERSION, and build them with its headers",
                        types->version, NNLOOP_TYPES_VERSION);
    }
    for (const nnloop_plant_type *next = types->plants; next && next->name; next++, n_plants++) {
        NNL_TRY(check_name(&nnl_plant_registry, next->name, NNL_NAMES(types->plants, n_plants),
                           arena, err));
        NNL_TRY(nnl_user_plant(next, &plants[n_plants], arena, err));
    }
    for (const nnloop_controller_type *next = types->controllers; next && next->name;
         next++, n_controllers++) {
        NNL_TRY(check_name(&nnl_controller_registry, next->name,
                           NNL_NAMES(types->controllers, n_controllers), arena, err));
        NNL_TRY(nnl_user_controller(next, &controllers[n_controllers], arena, err));
    }
    for (size_t i = 0; i < n_plants; i++) {
        nnl_plant_registry_add(plants[i]);
    }
    for (size_t i = 0; i < n_controllers; i++) {
        nnl_controller_registry_add(controllers[i]);
    }
    return NNL_OK;
}

bool nnloop_add_types(const nnloop_types *types, nnloop_error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static nnl_arena lasting;
    pthread_mutex_lock(&lock);
    const bool is_done = nnl_api_call(&lasting, add, (void *)types, error);
    pthread_mutex_unlock(&lock);
    return is_done;
}
