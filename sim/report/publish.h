/* The way from any command's findings to its output folder. */
#ifndef NNL_SIM_REPORT_PUBLISH_H
#define NNL_SIM_REPORT_PUBLISH_H

#include "core/ranks.h"
#include "sim/report/figure.h"
#include "sim/report/findings.h"

/* Is told how much of a task is done, by one thread at a time. */
typedef struct {
    void (*report)(void *context, const char *task, size_t done, size_t total); /* or nullptr */
    void *context;
} nnl_work_progress;

typedef struct {
    const char *name;   /* the title, if the settings have none */
    const char *folder; /* for the output; nullptr for none, and then no plots or traces either */
    bool no_plots, no_traces;
    size_t threads; /* 0: one for each core */
    const nnl_ranks *ranks;
    nnl_work_progress progress;
    const char *replay;      /* the number of the sweep's run that this repeats, or nullptr */
    const char *run_command; /* what to type to run this same scenario */
} nnl_study_options;

/* Opens the folder, so that a file in the way is found before the work and not after it. */
nnl_status nnl_publish_begin(const nnl_study_options *options, const nnl_findings *findings,
                             nnl_folder **folder, nnl_error *err);

/* Writes results.json from findings->json, draws the figures and the page, and commits. */
nnl_status nnl_publish(const nnl_study_options *options, nnl_findings *findings,
                       nnl_figures figures, nnl_folder *folder, nnl_error *err);

/* `plot`: draws the figures of a folder again, by the `plots` of these settings. */
nnl_status nnl_redraw(const char *path, const nnl_node *root, size_t *count, nnl_arena *arena,
                      nnl_error *err);

#define NNL_RESOLVED_NAME "resolved.yaml"

#endif
