/* What a run says and keeps of a controller's learning: warnings, and files to start from later. */
#include "controllers/learned/file.h"
#include "core/text.h"
#include "nn/dynamic/file.h"
#include "sim/report/json.h"
#include "sim/run/run.h"

static constexpr double DRIFT = 1.2; /* of the weights' norm, over the second half */

/* In the order of the flags' bits. A remark is made above `share` of the samples. */
static const struct {
    const char *key, *remark;
    double share;
} flags[NNL_N_FLAGS] = {
    {"paused", "learning was frozen, as by saturation or a rule, so it learned little", 0.5},
    {"at_bound", "its weights were held at their bound, so it could not adapt further", 0},
    {"extrapolating", "its model or network was used outside the range that it was made for", 0.01},
    {"guarded", "a safeguard replaced its command, or a bound could not be met", 0},
};

/* The norm grows, and hardly more slowly at the end. Weights that settle slow down. */
static bool drifts(const nnl_outcome *outcome) {
    const double *norms = outcome->norms;
    const size_t last = NNL_WEIGHINGS - 1;
    bool grows = outcome->status == NNL_RUN_OK && norms[0] > 0 && norms[last] > DRIFT * norms[0];
    for (size_t i = 0; i < last; i++) {
        grows &= norms[i + 1] - norms[i] > (norms[last] - norms[0]) / (double)(2 * last);
    }
    return grows;
}

void nnl_run_summarise_learning(json_t *json, const nnl_trial *trial) {
    for (size_t i = 0; i < NNL_N_FLAGS; i++) {
        if (trial->outcome.flagged[i] > 0) {
            nnl_json_set_count(nnl_json_child(json, "flagged"), flags[i].key,
                               trial->outcome.flagged[i]);
        }
    }
    if (trial->block[trial->lane].controller->learns) {
        json_object_set_new(json, "drifts", json_boolean(drifts(&trial->outcome)));
    }
}

void nnl_run_remark_on_learning(const nnl_study *study, const char *name,
                                const nnl_outcome *outcome) {
    for (size_t i = 0; i < NNL_N_FLAGS; i++) {
        if ((double)outcome->flagged[i] > flags[i].share * (double)outcome->samples) {
            nnl_findings_remark(study->findings,
                                nnl_format(study->arena, "%s: on %zu of %zu samples %s.", name,
                                           outcome->flagged[i], outcome->samples, flags[i].remark));
        }
    }
    if (drifts(outcome)) {
        nnl_findings_remark(
            study->findings,
            nnl_format(
                study->arena,
                "%s: its weights grew steadily from a norm of %.3g at half time to %.3g. They "
                "drift, or have not finished learning; a longer run tells which.",
                name, outcome->norms[0], outcome->norms[NNL_WEIGHINGS - 1]));
    }
}

static nnl_status keep(nnl_study *study, const char *name, const char *ending, const char *text,
                       nnl_error *err) {
    return text && study->folder
               ? nnl_folder_write(study->folder, nnl_join(study->arena, name, ".", ending), text,
                                  err)
               : NNL_OK;
}

nnl_status nnl_run_keep_learning(nnl_study *study, const char *name, const nnl_trial *trial,
                                 nnl_error *err) {
    const nnl_controller *controller = trial->block[trial->lane].controller;
    if (controller->identified) {
        NNL_TRY(keep(study, name, "model.json",
                     nnl_dynamic_text(controller->identified, study->arena), err));
    }
    NNL_TRY(keep(study, name, "rules.txt", controller->rules, err));
    return keep(study, name, "learned.json",
                nnl_learned_text(controller, trial->outcome.memory, study->arena), err);
}
