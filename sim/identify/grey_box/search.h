/* The search for a grey box's unknowns: several starts, on free runs that grow longer. */
#ifndef NNL_SIM_IDENTIFY_GREY_BOX_SEARCH_H
#define NNL_SIM_IDENTIFY_GREY_BOX_SEARCH_H

#include "sim/identify/grey_box/stage.h"

/* Races the starts on a part of the records, and gives the winner: with a horizon of 0 if the plant
 * could be run from none. */
nnl_status nnl_box_race(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing *winner,
                        nnl_error *err);

/* Goes on with all rows, to the longest runs that the plant allows, and gives the last stage.
 * nullptr if it cannot be run through them. */
nnl_stage *nnl_box_finish(nnl_box_fit fit, const nnl_dataset *records, nnl_box_standing standing);

/* Whether the plant's instability, rather than the records' length, set the horizon. */
bool nnl_stage_is_cut_short(const nnl_stage *stage);

#endif
