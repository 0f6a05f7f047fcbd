/* The listings that more than their own file needs. */
#ifndef NNL_SIM_EXPORT_LISTINGS_LISTINGS_H
#define NNL_SIM_EXPORT_LISTINGS_LISTINGS_H

#include "controllers/step/law.h"
#include "nn/kernel/stand_in.h"
#include "sim/export/listing.h"

extern const nnl_listing nnl_filter_listing, nnl_program_listing, nnl_mlp_listing,
    nnl_fuzzy_listing, nnl_rbf_table_listing, nnl_rls_listing, nnl_tiles_listing,
    nnl_trained_listing, nnl_state_space_listing, nnl_rbf_narx_listing, nnl_recurrent_listing,
    nnl_channel_listing, nnl_guide_listing, nnl_stand_in_listing, nnl_station_listing;

nnl_routine nnl_law_routine(const nnl_law *law);

/* For a struct with the members `law` and `constants`. */
#define LAW() nnl_draft_routine(draft, MEMBER(law), MEMBER(constants), nnl_law_routine(self->law))

/* The reals that a network's function works in. */
size_t nnl_trained_work(const nnl_trained *net);

/* Sets the recursion and the work of a model with this step. False if it is not from nn/kernel/. */
bool nnl_stand_in_equip(nnl_stand_in *self, nnl_recursion_step *step);

#endif
