/* Step metrics, gathered sample by sample, as MATLAB's stepinfo defines them: the output at the
 * step is the start, the new reference is the final value, and samples are joined by lines. */
#ifndef NNL_SIM_LOOP_STEP_RESPONSE_H
#define NNL_SIM_LOOP_STEP_RESPONSE_H

/* Each is NaN if it did not happen. Times count from the step. */
typedef struct {
    double rise_time, settling_time, overshoot, undershoot, peak_time;
} nnl_step_metrics;

typedef struct {
    double at, start, size;
    double t, share; /* of the last sample: its time from the step, and its share of the step */
    double at_tenth, at_nine_tenths, settled_at;
    double highest, highest_at, lowest;
} nnl_step_response;

nnl_step_response nnl_step_response_start(double t, double output, double size);
void nnl_step_response_add(nnl_step_response *self, double t, double output);
nnl_step_metrics nnl_step_response_metrics(const nnl_step_response *self);

#endif
