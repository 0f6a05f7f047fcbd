/* A form of nn_mrac: the linear parts of its law, as matrices over the v of step/mrac.h. */
#ifndef NNL_CONTROLLERS_NN_MRAC_FORM_H
#define NNL_CONTROLLERS_NN_MRAC_FORM_H

#include "controllers/nn_mrac/plant.h"
#include "controllers/step/concurrent.h"

typedef struct {
    const nnl_node *baseline, *network;
    nnl_vector feedback;
    double input_gain, rate, sigma, e_modification, projection, dead_zone;
    int hedging;
    size_t history;
} nnl_mrac_settings;

enum { NNL_HEDGING_AUTO, NNL_HEDGING_ON, NNL_HEDGING_OFF };

/* One input of the network, in the plant's units, and the range that it is expected to cover. */
typedef struct {
    const char *name;
    nnl_matrix value;
    double middle, half_width;
} nnl_mrac_feature;

typedef struct {
    nnl_mrac_places at;
    size_t *signals; /* those measured */
    nnl_matrix start, next, command, steps;
    nnl_matrix model; /* the outputs that the network makes the plant follow */
    nnl_mrac_feature *features;
    size_t n_features, n_state_features; /* the features that are states come first */
    double network_unit;                 /* the usual size of the network's output */
    const double *channel_units;         /* what an output of 1 stands for, in the plant's units */
    double horizon;                      /* the feedback's time scale, in samples */
    bool is_plain;                       /* nothing is added to the textbook law */
    double plain_rate;                   /* the rate, if the update is not normalised; or 0 */
    nnl_concurrent concurrent;           /* the inversion form sets how D is measured */
} nnl_mrac_form;

/* With `feedback`: inversion of y^(n) = b u + D, and Lyapunov's update. */
nnl_status nnl_mrac_inversion_form(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                                   nnl_mrac_form *form, nnl_error *err);

/* Otherwise: state feedback, with `baseline_gain` if it has rows, and a closed-loop model. */
nnl_status nnl_mrac_state_form(const nnl_mrac_settings *given, const nnl_mrac_plant *plant,
                               nnl_matrix baseline_gain, nnl_mrac_form *form, nnl_error *err);

nnl_mrac_places nnl_mrac_places_for(const nnl_layout *layout, size_t n_states, size_t n_measured,
                                    size_t n_channels);

/* `count` elements of v from `first` on, less `centre` unless that is nullptr. */
nnl_matrix nnl_mrac_pick(const nnl_mrac_form *form, size_t first, size_t count,
                         const double *centre, nnl_arena *arena);

/* A measured signal, less its value at the plant's centre. */
nnl_matrix nnl_mrac_deviation(const nnl_mrac_form *form, const nnl_mrac_plant *plant,
                              size_t signal);

/* The place of a signal in v, or NNL_NONE. */
size_t nnl_mrac_place_of(const nnl_mrac_form *form, size_t signal);

/* A signal as a row over the scaled plant's states, in the signal's own units. */
nnl_matrix nnl_mrac_signal_row(const nnl_mrac_plant *plant, size_t signal);

/* The loop that a form closes round the nominal plant, with the network as an integrator. */
typedef struct {
    double cost;     /* the summed squared error after a step at the input */
    double activity; /* the noise's mean |change| of a scaled input in one sample; the largest */
} nnl_mrac_score;

bool nnl_mrac_is_stable(const nnl_mrac_form *form, const nnl_mrac_plant *plant, double gain);
nnl_mrac_score nnl_mrac_score_at(const nnl_mrac_form *form, const nnl_mrac_plant *plant,
                                 double gain);

/* Reads `network` and the remedies. Gives the network's inputs as rows over v. */
nnl_status nnl_mrac_network_design(const nnl_mrac_settings *given, const nnl_design *task,
                                   const nnl_mrac_form *form, nnl_mrac_network *network,
                                   nnl_matrix *inputs, nnl_error *err);

#endif
