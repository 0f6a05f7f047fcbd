/* What the commands that take a scenario or a study share. */
#ifndef NNL_CLI_STUDY_H
#define NNL_CLI_STUDY_H

#include "cli/command.h"
#include "sim/sweep/sweep.h"
#include "sim/tune/tune.h"

typedef struct {
    const nnl_node *set;
    const char *seed, *output, *format, *width;
    bool json, no_plots, no_traces;
    size_t threads;
    double replay;
} study_flags;

extern const nnl_param scenario_options[], output_options[];

#define FIGURE_OPTIONS                                                                      \
    OPTION(NNL_PARAM_TEXT, study_flags, format, "A,B", "Figures also as png, pdf or tikz"), \
        OPTION(NNL_PARAM_TEXT, study_flags, width, "WIDTH",                                 \
               "Of figures: screen, column, page, or mm")

/* A table row for an option whose value --help calls `value_name`. */
#define OPTION(kind, type, field, value_name, help_) \
    NNL_PARAM(kind, type, field, NNL_AUTO, .unit = (value_name), .help = (help_))

#define THREADS_OPTION(type)                                                             \
    NNL_PARAM(NNL_PARAM_WHOLE, type, threads, NNL_AUTO, .range = {1, 1024}, .unit = "N", \
              .help = "Default: one for each core. The results are the same")

typedef struct {
    nnl_study study;
    nnl_study_options options;
    nnl_findings findings;
    nnl_plan plan;        /* if the scenario has a sweep, or one is needed */
    nnl_tune_brief brief; /* if it has `tune` */
} loaded_study;

/* Those of --set, --format and --width. */
nnl_status apply_overrides(const invocation *call, const nnl_node **root, nnl_error *err);

/* Those, and --seed. */
nnl_status apply_scenario_options(const invocation *call, const nnl_node **root, nnl_error *err);

/* Data files are a study with only `data`. Options replace its keys, and then --set applies. */
nnl_status load_data_study(const invocation *call, const nnl_node **root, nnl_error *err);

nnl_study_options study_options_of(const invocation *call);

/* Loads and checks all of the scenario, whichever part the command uses. */
nnl_status load_study(const invocation *call, bool needs_sweep, loaded_study *loaded,
                      nnl_error *err);

nnl_status load_study_from(const invocation *call, const nnl_node *root, bool needs_sweep,
                           loaded_study *loaded, nnl_error *err);

/* Prints the findings, and sets the exit status. */
void present(invocation *call, const nnl_findings *findings, const char *folder);

#endif
