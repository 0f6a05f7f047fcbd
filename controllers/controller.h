/* A controller type: a parameter table, and a design that turns settings into constants for a law
 * in controllers/step/. */
#ifndef NNL_CONTROLLERS_CONTROLLER_H
#define NNL_CONTROLLERS_CONTROLLER_H

#include "controllers/learned/learned.h"
#include "controllers/learning_curve.h"
#include "controllers/rig.h"
#include "controllers/step/channel.h"
#include "controllers/step/guide.h"
#include "core/config/param.h"
#include "nn/dynamic/dynamic.h"

enum { NNL_MOST_DESIGN_STATES = 200 }; /* for a design on the linearised plant */

/* The keys that every controller takes. */
typedef struct {
    const char *type;
    int setpoint;
    size_t seed;
    const char *load;
    bool frozen;
    double observer;
} nnl_controller_keys;

/* A setting that is worth a search, with the values that the design was given or chose. */
typedef struct {
    const char *path;  /* within the controller's settings */
    nnl_matrix values; /* with none, a key to drop once the others are given */
    const nnl_param *param;
} nnl_offer;

typedef struct nnl_controller_type nnl_controller_type;

typedef struct {
    const nnl_controller_type *type;
    const nnl_law *law;
    const void *constants;
    size_t memory_size; /* in bytes */

    /* Its set point is the reference itself, even where there is a reference model. */
    bool takes_reference;
    size_t n_references; /* rows of nnl_sample.references */
    size_t *reads;       /* the signals that it measures */
    size_t n_reads;
    nnl_variable_info *signals; /* its own, for the trace and the figure of what it learned */
    size_t n_signals;

    /* For the report: what it knew or was helped by, and what the design chose. */
    bool uses_plant_model, has_feedforward, learns;
    const char **notes;
    size_t n_notes;
    nnl_learning_curve *curves;
    size_t n_curves;
    nnl_learning learning;
    const nnl_dynamic *identified; /* the model that the design identified, or nullptr */
    const char *rules;             /* a fuzzy system in words, or nullptr */

    nnl_offer *offers;
    size_t n_offers;
    size_t n_parts; /* designed for it, at any depth */
    nnl_controller_keys keys;
    bool is_random; /* the design drew from nnl_design_rng() */
} nnl_controller;

/* A design in progress. */
typedef struct nnl_design {
    const nnl_rig *rig;
    const nnl_layout *layout;
    const nnl_node *node; /* the controller's settings, for the places in messages */
    nnl_controller *made;
    nnl_arena *arena;
    const struct nnl_design *holder; /* the design that this is a part of, or nullptr */
} nnl_design;

struct nnl_controller_type {
    nnl_type_info info;
    nnl_status (*design)(const void *settings, const nnl_design *task, nnl_error *err);
};

extern nnl_registry nnl_controller_registry;

/* By one thread at a time, while there are fewer than NNL_MOST_TYPES. */
void nnl_controller_registry_add(const nnl_controller_type *type);

nnl_status nnl_controller_design(const nnl_node *node, const nnl_rig *rig, nnl_controller *made,
                                 nnl_arena *arena, nnl_error *err);

/* Reads task->node and runs its type's design, which may read what is not measured. To design a
 * part, see part.h. */
nnl_status nnl_design_law(const nnl_design *task, nnl_error *err);

/* Where its first learning curve ends, in episodes or the like; NaN without one. */
double nnl_controller_training_length(const nnl_controller *self);

/* Asks for a signal, and gives its place in nnl_sample.measured. If no sensor measures it, an
 * observer will estimate it. */
size_t nnl_design_read(const nnl_design *task, size_t signal);

/* Refuses a plant with more than one input or output, and names what to use instead. */
nnl_status nnl_design_needs_one_loop(const nnl_design *task, const char *instead, nnl_error *err);

/* Asks to measure an output, with its working range and a margin scaled to +-1. */
nnl_channel nnl_design_output_channel(const nnl_design *task, size_t output);

/* For a law that looks ahead along the reference models, and so many samples of preview. */
nnl_guide nnl_design_guide(const nnl_design *task, size_t preview);

/* Names the next of the law's own signals. */
void nnl_design_signal(const nnl_design *task, const char *name, const char *unit);

/* "stem" where the plant has one output, and otherwise "stem_NAME". */
const char *nnl_design_name_for(const nnl_design *task, const char *stem, size_t output);

void nnl_design_note(const nnl_design *task, const char *text);

/* Offers a key, or a path below one, to `nnloop tune`. Given as settings, a design's offers must
 * make the same design. The values are copied. */
void nnl_design_offer(const nnl_design *task, const char *path, nnl_matrix values);
void nnl_design_offer_number(const nnl_design *task, const char *path, double value);

/* Declares numbers that the law learns on line, in its memory. With that they are saved, loaded
 * after `reset`, and watched for drift. The law must not change them while nnl_sample.frozen. */
void nnl_design_learns(const nnl_design *task, nnl_learned numbers);

/* Declares numbers that the design learns beforehand, into `values`, which the law's constants
 * point to. False if they come from a file: they are then filled in, so skip the training. Declare
 * likewise any scales that the training finds. */
bool nnl_design_trains(const nnl_design *task, const char *name, nnl_real *values, size_t count);

/* Declares constants that give the learned numbers their meaning, such as the inputs' scales or
 * the units' centres. A file that was saved with others is refused. They are copied. */
void nnl_design_scales(const nnl_design *task, const char *name, const nnl_real *values,
                       size_t count);

/* Declares all that a held controller declared, whose memory starts `offset` bytes into this
 * one's. The holder passes on `frozen`, `flags` and `restore`. */
void nnl_design_adopts(const nnl_design *task, const char *name, const nnl_controller *held,
                       size_t offset);

/* Hands a finished curve to the report. One without points is left out. */
void nnl_design_curve(const nnl_design *task, nnl_learning_curve curve);

/* The design's random stream, from the scenario's seed and the controller's own. Every call gives
 * the same one, so branch it for each purpose. */
nnl_rng nnl_design_rng(const nnl_design *task);

/* The plant about its operating point. Refuses where that point will not do. */
nnl_status nnl_design_linearise(const nnl_design *task, nnl_linear *system, nnl_error *err);

#endif
