#include "sim/tune/tune.h"

#include "core/config/emit.h"
#include "core/text.h"
#include "sim/loop/glimpse.h"
#include "sim/scenario/files.h"
#include "sim/tune/report.h"

/* A mistake in a key is refused wherever in the ranges it is tried. */
static nnl_status check_knobs(const nnl_knobs *knobs, nnl_arena *arena, nnl_error *err) {
    static const double shares[] = {NAN, 0.5, 0.1, 0.9}; /* NaN: the present values */
    double *point = NNL_NEW(arena, double, knobs->count);
    const nnl_error *refusal = nullptr;
    for (size_t k = 0; k < NNL_COUNT(shares) && (k == 0 || refusal); k++) {
        const nnl_node *root = knobs->scenario->root;
        const nnl_scenario *design = nullptr;
        for (size_t i = 0; i < knobs->count; i++) {
            point[i] =
                k > 0 ? shares[k] : nnl_knob_coordinate(&knobs->items[i], knobs->items[i].start);
        }
        NNL_TRY(nnl_knobs_apply(knobs, point, &root, arena, err));
        NNL_TRY(nnl_candidate_design(knobs->scenario, root, knobs->contender, &design, arena, err));
        refusal = design->contenders[knobs->contender].refusal;
    }
    if (refusal) {
        *err = *refusal;
    }
    return refusal ? NNL_BAD_INPUT : NNL_OK;
}

nnl_status nnl_tune_check(const nnl_scenario *scenario, const nnl_plan *sweep,
                          nnl_tune_brief *brief, nnl_arena *arena, nnl_error *err) {
    NNL_TRY(nnl_tune_read(scenario, sweep, brief, arena, err));
    size_t n_knobs = 0;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        n_knobs += brief->searches[i].count;
        NNL_TRY(brief->searches[i].count > 0 ? check_knobs(&brief->searches[i], arena, err)
                                             : NNL_OK);
    }
    return n_knobs > 0 ? NNL_OK
                       : NNL_FAIL(err, nnl_node_where(scenario->root, "tune"),
                                  "there is nothing to tune; name a controller's settings and "
                                  "their ranges, as in tune: {search: {%s: {rate: [0.1, 10]}}}",
                                  scenario->contenders->name);
}

typedef struct {
    nnl_study *study;
    const nnl_tune_brief *brief;
    nnl_tryout tryout; /* the search's runs */
    nnl_tune_result *results;
    size_t count;
    FILE *file;
} tuning;

static nnl_status begin(tuning *self, nnl_error *err) {
    nnl_study *study = self->study;
    NNL_TRY(nnl_tryout_prepare(self->brief, false, study->options->threads, &self->tryout,
                               study->arena, err));
    if (nnl_ranks_index(study->options->ranks) > 0) {
        return NNL_OK;
    }
    NNL_TRY(nnl_study_begin(study, err));
    return nnl_folder_create(study->folder, NNL_TUNED_SCENARIO, &self->file, err);
}

static nnl_status score_afresh(const nnl_study *study, nnl_tryout fresh, const nnl_node *tuned,
                               nnl_tune_result *result, nnl_error *err) {
    const nnl_node *roots[] = {[NNL_GIVEN] = study->scenario->root, [NNL_TUNED] = tuned};
    const size_t size = fresh.n_runs * nnl_glimpse_size(study->scenario);
    nnl_arena *scratch = nnl_arena_within(study->arena);
    fresh.contender = result->contender;
    for (size_t i = 0; i < NNL_VERSIONS; i++) {
        fresh.glimpses = result->glimpses[i] =
            study->options->no_plots ? nullptr : NNL_NEW(study->arena, float, size);
        NNL_TRY(nnl_tryout_run(&fresh, &roots[i], 1, &result->fresh[i], scratch, err));
    }
    nnl_arena_free(scratch);
    return NNL_OK;
}

static nnl_status finish(const tuning *self, const nnl_node *tuned, nnl_error *err) {
    nnl_study *study = self->study;
    nnl_arena *arena = study->arena;
    nnl_tryout fresh;
    NNL_TRY(nnl_tryout_prepare(self->brief, true, study->options->threads, &fresh, arena, err));
    for (size_t i = 0; i < self->count; i++) {
        NNL_TRY(score_afresh(study, fresh, tuned, &self->results[i], err));
    }
    nnl_write(self->file, "%s", nnl_yaml_text(nnl_scenario_anchored(tuned, arena), false, arena));
    NNL_TRY(nnl_tune_report(study, self->brief, self->results, self->count, err));
    NNL_TRY(nnl_study_publish(study, err));
    nnl_findings_remark(
        study->findings,
        nnl_format(arena, "The tuned scenario: %s/" NNL_TUNED_SCENARIO, study->options->folder));
    return NNL_OK;
}

/* By their number of parts, so that a controller is tuned after any that it holds. */
static void queue_up(tuning *self) {
    const nnl_scenario *scenario = self->study->scenario;
    self->results = NNL_NEW(self->study->arena, nnl_tune_result, scenario->n_contenders);
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        if (self->brief->searches[i].count == 0) {
            continue;
        }
        size_t place = self->count++;
        for (;
             place > 0 && scenario->contenders[self->results[place - 1].contender].design.n_parts >
                              scenario->contenders[i].design.n_parts;
             place--) {
            self->results[place] = self->results[place - 1];
        }
        self->results[place].contender = i;
    }
}

nnl_status nnl_tune_study(nnl_study *study, const nnl_tune_brief *brief, nnl_error *err) {
    const nnl_study_options *options = study->options;
    tuning self = {.study = study, .brief = brief};
    NNL_TRY(nnl_study_check_ranks(
        study, nnl_scenario_fingerprint(study->scenario->root, study->arena), err));
    NNL_TRY(nnl_ranks_agree(options->ranks, begin(&self, err), err));
    const nnl_node *tuned = study->scenario->root;
    queue_up(&self);
    for (nnl_tune_result *result = self.results; result < self.results + self.count; result++) {
        self.tryout.contender = result->contender;
        NNL_TRY(nnl_tune_search(self.tryout, &tuned, options, &result->finding, study->arena, err));
    }
    return nnl_ranks_index(options->ranks) == 0 ? finish(&self, tuned, err) : NNL_OK;
}
