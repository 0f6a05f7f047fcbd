/* A plant: constant equations, evaluated over a block of lanes. */
#ifndef NNL_PLANTS_PLANT_H
#define NNL_PLANTS_PLANT_H

#include "core/config/param.h"
#include "core/system/layout.h"

enum { NNL_MOST_STATES = 1000, NNL_MOST_INPUTS = 100 };

typedef struct nnl_plant nnl_plant;

/* What a plant's equations read besides time and state. Each array is rows of `width` lanes. */
typedef struct {
    const nnl_plant *plant;
    size_t width;
    double *inputs, *params;
    double *t_switch; /* the middle of the stretch being integrated; see core/expr/edges.h */
    double *work;
} nnl_plant_lanes;

/* All are pure, because an integrator calls them at trial points that it may then discard. */
typedef struct {
    /* Required. Each state's rate, or its next value in a discrete plant. */
    void (*rates)(const nnl_plant_lanes *lanes, const double *t, const double *x, double *dx);
    /* Required if there are computed signals. */
    void (*observe)(const nnl_plant_lanes *lanes, const double *t, const double *x, double *values);
    /* Required. For one lane: rates and then computed signals, against states and then inputs. */
    void (*jacobian)(const nnl_plant_lanes *lane, double t, const double *x, double *matrix);
    /* Optional. Follows every change of `params` or `t_switch`. */
    void (*prepare)(const nnl_plant_lanes *lanes);
    /* Required if `has_edges`. The first time after t at which the equations jump or bend. */
    double (*next_edge)(const nnl_plant_lanes *lanes, size_t lane, double t);
} nnl_plant_ops;

/* What a plant that was identified from data adds. Its first states are the logged outputs, which
 * merely show what the others hold. */
typedef struct {
    size_t n_logged;
    const double *centres;   /* of the training data, for each state and then each input */
    const nnl_range *ranges; /* likewise; infinite for what was not logged */
    /* Sets the other states as if the logged ones and the inputs had been still. */
    void (*infer_states)(const nnl_plant *plant, const double *inputs, double *states,
                         nnl_arena *arena);
} nnl_plant_origin;

/* A state or an input at a plant's own operating point: held there, or a guess for the search. */
typedef struct {
    double value;
    bool is_held;
} nnl_rest_value;

/* For an animation: a chain of joints, seen with y upwards. */
enum { NNL_MOST_JOINTS = 3 };
typedef struct {
    size_t count;
    bool has_cart; /* at the first, which is otherwise fixed */
    double joints[NNL_MOST_JOINTS][2];
} nnl_pose;

/* clang-format off */
#define NNL_HELD(value) {value, true}
#define NNL_NEAR(value) {value, false}
/* clang-format on */

struct nnl_plant {
    const nnl_plant_ops *ops;
    const void *self;
    nnl_layout layout;
    const nnl_param *params; /* their names and ranges */
    const double *values;    /* their nominal values */
    size_t n_params;
    const nnl_rest_value *rest; /* for each state and then each input; nullptr for zero */
    const char
        *drive;   /* a parameter that scales an outside force, 0 in the nominal plant; or nullptr */
    double delay; /* of every input */
    bool has_edges;
    nnl_pose (*pose)(const double *params, const double *x); /* or nullptr */
    const nnl_plant_origin *origin;                          /* or nullptr */
    size_t work_rows, work_extra; /* `work` holds work_rows * width + work_extra values */
};

/* The keys that every plant takes. */
typedef struct {
    const char *type, *time_unit;
    const nnl_node *params, *initial, *operating_point, *outputs, *angles, *units;
} nnl_plant_keys;

typedef struct nnl_plant_type nnl_plant_type;

typedef struct {
    const nnl_plant_type *type;
    const nnl_node *node;
    nnl_plant_keys keys;
    double sample_time;
    const nnl_registry *models; /* the types of identified model that it may be; or nullptr */
} nnl_plant_request;

struct nnl_plant_type {
    nnl_type_info info;
    /* Reads `params`, and sets the outputs that the plant has unless the user lists them. */
    nnl_status (*build)(const void *settings, const nnl_plant_request *request, nnl_plant *plant,
                        nnl_arena *arena, nnl_error *err);
    const char *time_unit;             /* of its equations, or nullptr */
    const struct nnl_builtin *builtin; /* if its equations are written in C */
    const nnl_rest_value *rest;        /* these three as in nnl_plant */
    const char *drive;
    nnl_pose (*pose)(const double *params, const double *x);
};

extern nnl_registry nnl_plant_registry;

/* By one thread at a time, while there are fewer than NNL_MOST_TYPES. */
void nnl_plant_registry_add(const nnl_plant_type *type);

/* `keys` receives what is left to the caller: `initial` and `operating_point`. */
nnl_status nnl_plant_read(const nnl_node *node, double sample_time, const nnl_registry *models,
                          nnl_plant *plant, nnl_plant_keys *keys, nnl_arena *arena, nnl_error *err);

/* With the nominal parameters in every lane, and prepared. */
nnl_plant_lanes nnl_plant_lanes_new(const nnl_plant *plant, size_t width, nnl_arena *arena);

/* A Jacobian by central differences, for a plant without computed signals. `unit_of` gives the size
 * of a move that is not small, in a state or then an input. `room` holds three times the states. */
void nnl_plant_differences(const nnl_plant_lanes *lane, double t, const double *x,
                           double (*unit_of)(const nnl_plant *plant, size_t column), double *room,
                           double *matrix);

static inline void nnl_plant_prepare(const nnl_plant_lanes *lanes) {
    if (lanes->plant->ops->prepare) {
        lanes->plant->ops->prepare(lanes);
    }
}

#endif
