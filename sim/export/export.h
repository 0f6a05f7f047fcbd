/* `export`: a controller or a model as a folder of C99, or as an FMU. */
#ifndef NNL_SIM_EXPORT_EXPORT_H
#define NNL_SIM_EXPORT_EXPORT_H

#include "sim/report/findings.h"
#include "sim/scenario/scenario.h"

typedef struct {
    const char *folder;
    const char *name;   /* that the C names start with; any text is made to fit */
    const char *source; /* the file that it came from */
    bool is_single, makes_fmu;
} nnl_export_options;

typedef struct {
    size_t contender;
    bool is_trained; /* it starts from what it has learned by the end of the scenario's run */
    bool is_frozen;
} nnl_export_choice;

/* Both leave a summary in the findings' remarks. */
nnl_status nnl_export_controller(const nnl_scenario *scenario, nnl_export_choice choice,
                                 const nnl_export_options *options, nnl_findings *findings,
                                 nnl_error *err);
nnl_status nnl_export_model(const nnl_export_options *options, nnl_findings *findings,
                            nnl_error *err);

#endif
