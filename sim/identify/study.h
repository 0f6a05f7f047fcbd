/* `identify`: from a study's data to a model, its scores, a verdict and the report. */
#ifndef NNL_SIM_IDENTIFY_STUDY_H
#define NNL_SIM_IDENTIFY_STUDY_H

#include "sim/identify/plan.h"
#include "sim/identify/records.h"
#include "sim/identify/score.h"
#include "sim/report/publish.h"

typedef enum { NNL_SEARCH_FINISHED, NNL_SEARCH_INTERRUPTED, NNL_SEARCH_TIMED_OUT } nnl_search_end;

/* A set of rows that the model is scored on. */
typedef struct {
    const char *key;   /* in `require` lines: "test", "test2", "held_back" or "train" */
    const char *label; /* for people */
    const nnl_records *records;
    const nnl_assessment *scores; /* nullptr until there is a model */
} nnl_identify_part;

typedef struct {
    const char *code, *text;
} nnl_verdict;

typedef struct {
    nnl_identify_plan plan;
    nnl_records data;
    size_t warmup;
    /* The tests, and then the data's held-back rows, or all its rows if none was held back. */
    nnl_identify_part *parts;
    size_t n_tests;

    nnl_identified result;
    const nnl_identified *linear; /* the reference, which may be `result`; or nullptr */
    nnl_search_end end;
    nnl_verdict *verdicts;
    size_t n_verdicts;

    nnl_findings findings;
    nnl_figures figures;
    nnl_folder *folder;
    FILE *model_file;
    nnl_arena *arena;
} nnl_identify_study;

/* Reads the settings and the data, and finds every mistake that it can without a model. */
nnl_status nnl_identify_prepare(const nnl_node *root, nnl_identify_study *study, nnl_arena *arena,
                                nnl_error *err);

/* "2048 rows, y from u; sample time 0.1" */
const char *nnl_identify_summary(const nnl_identify_study *study);

/* Finds the model and the linear reference. If progress.interrupted becomes SIGALRM, the results
 * blame the time limit. */
nnl_status nnl_identify_search(nnl_identify_study *study, const nnl_study_options *options,
                               nnl_progress progress, nnl_error *err);

/* Scores them, and writes model.json, results.json and the report. */
nnl_status nnl_identify_publish(nnl_identify_study *study, const nnl_study_options *options,
                                nnl_error *err);

/* The rest is for the files of this folder. */

/* The parts that the verdict rests on are the first so many: the tests, if there are any. */
static inline size_t nnl_identify_deciding_parts(const nnl_identify_study *study) {
    return study->n_tests > 0 ? study->n_tests : 1;
}

/* Before there is a model, this finds the mistakes in the `require` lines. */
nnl_status nnl_identify_judge(const nnl_identify_study *study, nnl_findings *findings,
                              nnl_error *err);

void nnl_identify_find_verdicts(nnl_identify_study *study);
void nnl_identify_write_json(nnl_identify_study *study);
void nnl_identify_tabulate(nnl_identify_study *study);
nnl_status nnl_identify_illustrate(nnl_identify_study *study, nnl_error *err);

#endif
