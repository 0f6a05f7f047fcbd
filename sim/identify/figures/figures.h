/* What the figures of an identification share. Their size does not grow with the rows. */
#ifndef NNL_SIM_IDENTIFY_FIGURES_FIGURES_H
#define NNL_SIM_IDENTIFY_FIGURES_FIGURES_H

#include "sim/identify/study.h"

enum { NNL_MOST_DRAWN_OUTPUTS = 8, NNL_MOST_DRAWN_INPUTS = 4 };
enum { NNL_MODEL_COLOUR, NNL_LINEAR_COLOUR, NNL_ONE_STEP_COLOUR };

static inline size_t nnl_at_most(size_t count, size_t most) {
    return count < most ? count : most;
}

static inline const char *nnl_unit_of(const char *const *units, size_t index) {
    return units ? units[index] : nullptr;
}

static inline bool nnl_has_rival(const nnl_identify_study *study) {
    return study->linear && study->linear != &study->result;
}

/* Opens the file of a curve in the figure's last panel, and closes the one before. */
nnl_status nnl_identify_curve(nnl_identify_study *study, const nnl_figure *figure, nnl_curve curve,
                              FILE **file, nnl_error *err);

/* Measured against simulated, and the residuals. */
nnl_status nnl_draw_part(nnl_identify_study *study, const nnl_identify_part *part, nnl_error *err);

/* With a remark where there is no steady state. */
nnl_status nnl_draw_static_curve(nnl_identify_study *study, size_t input, nnl_error *err);

#endif
