/* What the scores mean, in plain words. Each kind of verdict is given once, for its worst case. */
#include "sim/identify/study.h"

#include "core/text.h"

static constexpr double POOR_FIT = 50.0;       /* % */
static constexpr double FLATTERING_FIT = 20.0; /* points by which the one-step fit exceeds it */
static constexpr double EXACT_FIT =
    99.999; /* what is left is rounding, whose structure means nothing */
static constexpr double CLEARLY_LESS = 0.9; /* of the linear model's error */
static constexpr double CLEARLY_MORE = 1.1;
static constexpr double WEAK_CORRELATION = 0.1;

/* Noise and chance take a few outputs of any new record past the old extremes. */
enum { ROWS_PER_STRAY_OUTPUT = 50 };

#define SAY(study, code, ...)                                                         \
    (*NNL_PUSH((study)->arena, nnl_verdict, (study)->verdicts, (study)->n_verdicts) = \
         (nnl_verdict){code, nnl_format((study)->arena, __VA_ARGS__)})

/* One output on one of the parts that decide. */
typedef struct {
    const char *output, *part;
    nnl_accuracy free_run, one_step, linear;
    const nnl_residual_tests *residuals;
} outcome;

static size_t count_outcomes(const nnl_identify_study *study) {
    return nnl_identify_deciding_parts(study) * study->result.model.n_outputs;
}

static outcome outcome_at(const nnl_identify_study *study, size_t index) {
    const nnl_dynamic *model = &study->result.model;
    const nnl_identify_part *part = &study->parts[index / model->n_outputs];
    const size_t o = index % model->n_outputs;
    return (outcome){
        .output = model->output_names[o],
        .part = part->label,
        .free_run = part->scores->accuracy[NNL_FREE_RUN][o],
        .one_step = part->scores->accuracy[NNL_ONE_STEP][o],
        .linear = part->scores->accuracy[NNL_LINEAR_RUN][o],
        .residuals = &part->scores->residuals[o],
    };
}

static void judge_end(nnl_identify_study *study) {
    if (study->end == NNL_SEARCH_TIMED_OUT) {
        SAY(study, "stopped_early",
            "The time limit of %g s ended the search; this is the best model so far.",
            study->plan.keys.time_limit);
    } else if (study->end == NNL_SEARCH_INTERRUPTED) {
        SAY(study, "stopped_early", "The search was interrupted; this is the best model so far.");
    }
}

/* False if the model diverges, which leaves nothing else to say of its errors. */
static bool judge_fit(nnl_identify_study *study) {
    outcome worst = outcome_at(study, 0);
    for (size_t i = 0; i < count_outcomes(study); i++) {
        const outcome next = outcome_at(study, i);
        if (isinf(next.free_run.rmse)) {
            SAY(study, "diverges",
                "The model diverges in free run on %s; do not use it for such inputs.", next.part);
            return false;
        }
        worst = next.free_run.fit < worst.free_run.fit || isnan(worst.free_run.fit) ? next : worst;
    }
    if (worst.free_run.fit < POOR_FIT) {
        SAY(study, "poor_fit",
            "A poor fit: %.3g%% for %s on %s. Look for a missing input, much noise, or too short "
            "an experiment.%s",
            worst.free_run.fit, worst.output, worst.part,
            worst.one_step.fit > worst.free_run.fit + FLATTERING_FIT
                ? " The one-step fit is higher only because it is given the measured outputs."
                : "");
    }
    return true;
}

/* The geometric mean, over outputs and parts, of the RMSE over the linear model's. */
static double error_ratio(const nnl_identify_study *study) {
    double logs = 0;
    for (size_t i = 0; i < count_outcomes(study); i++) {
        const outcome next = outcome_at(study, i);
        const bool are_exact = next.free_run.fit > EXACT_FIT && next.linear.fit > EXACT_FIT;
        logs += are_exact ? 0 : log(next.free_run.rmse / next.linear.rmse);
    }
    return exp(logs / (double)count_outcomes(study));
}

static void judge_against_linear(nnl_identify_study *study) {
    const char *rows = study->n_tests > 1 ? "the tests" : study->parts[0].label;
    const double ratio = error_ratio(study);
    if (study->linear == &study->result) {
        if (nnl_same_word(study->plan.type->name, "neural")) {
            SAY(study, "no_better_than_linear", "%s, so the model is linear.",
                study->end == NNL_SEARCH_FINISHED ? "A network was no better than linear"
                                                  : "No network had done better by then");
        }
    } else if (ratio < CLEARLY_LESS) {
        SAY(study, "better_than_linear",
            "Better than linear: on %s, the free-run error is %.2g%% of the linear model's.", rows,
            100 * ratio);
    } else if (!isnan(ratio)) {
        SAY(study, "no_better_than_linear",
            "The model is no better than linear: on %s, its free-run error is %.3g times the "
            "linear model's%s.",
            rows, ratio, ratio > CLEARLY_MORE ? "; prefer --model state_space" : "");
    }
}

/* "u reaches 1.2 in test.csv, against -1 to 1", for the column with most rows outside; or nullptr.
 */
static const char *find_excess(const nnl_identify_study *study, bool of_inputs) {
    const nnl_dynamic *model = &study->result.model;
    const nnl_scaling *range = of_inputs ? &model->inputs : &model->outputs;
    const char *text = nullptr;
    size_t most = 0;
    for (size_t i = 0; i < study->n_tests * range->count; i++) {
        const size_t column = i % range->count;
        const nnl_identify_part *part = &study->parts[i / range->count];
        const nnl_dataset *data = &part->records->samples.data;
        const double *values = of_inputs ? data->inputs[column] : data->targets[column];
        nnl_range reach = NNL_NO_RANGE;
        size_t outside = 0;
        for (size_t row = 0; row < data->rows; row++) {
            outside += nnl_scaling_is_outside(range, column, values[row]);
            reach.low = values[row] < reach.low ? values[row] : reach.low;
            reach.high = values[row] > reach.high ? values[row] : reach.high;
        }
        if (outside > most && (of_inputs || outside > data->rows / ROWS_PER_STRAY_OUTPUT)) {
            most = outside;
            text = nnl_format(
                study->arena, "in %s, %s spans %.4g to %.4g against %.4g to %.4g (%zu of %zu rows)",
                part->label, (of_inputs ? model->input_names : model->output_names)[column],
                reach.low, reach.high, range->lows[column], range->highs[column], outside,
                data->rows);
        }
    }
    return text;
}

static void judge_range(nnl_identify_study *study) {
    const char *of_inputs = find_excess(study, true);
    const char *excess = of_inputs ? of_inputs : find_excess(study, false);
    if (excess) {
        SAY(study, "extrapolates",
            "The test %s leaves the training range, so the model extrapolates: %s.",
            of_inputs ? "input" : "output", excess);
    }
}

typedef struct {
    nnl_correlation_summary summary;
    outcome of;
    size_t input;
} structure;

static void keep_stronger(structure *kept, structure next) {
    if (next.summary.is_significant && !(next.of.free_run.fit > EXACT_FIT) &&
        fabs(next.summary.peak) > fabs(kept->summary.peak)) {
        *kept = next;
    }
}

static void judge_residuals(nnl_identify_study *study) {
    const nnl_dynamic *model = &study->result.model;
    structure own = {0};
    structure cross = {0};
    for (size_t i = 0; i < count_outcomes(study); i++) {
        const outcome next = outcome_at(study, i);
        keep_stronger(&own, (structure){nnl_residuals_own(next.residuals), next, 0});
        for (size_t j = 0; j < model->n_inputs; j++) {
            keep_stronger(&cross,
                          (structure){nnl_residuals_with_input(next.residuals, j), next, j});
        }
    }
    if (cross.summary.is_significant) {
        SAY(study, "residuals_follow_input",
            "The residuals hold structure: those of %s follow %s (correlation %.2g at lag %d, band "
            "%.2g, on %s), so the model misses %s of its effect.",
            cross.of.output, model->input_names[cross.input], cross.summary.peak, cross.summary.lag,
            cross.summary.band, cross.of.part,
            fabs(cross.summary.peak) < WEAK_CORRELATION ? "a little" : "some");
    }
    if (own.summary.is_significant) {
        SAY(study, "residuals_not_white",
            "The residuals of %s are not white (correlation %.2g at lag %d, band %.2g, on %s): "
            "coloured noise, or dynamics that the model lacks.",
            own.of.output, own.summary.peak, own.summary.lag, own.summary.band, own.of.part);
    }
    if (!own.summary.is_significant && !cross.summary.is_significant) {
        SAY(study, "residuals_pass", "The residuals show no structure that the model missed.");
    }
}

void nnl_identify_find_verdicts(nnl_identify_study *study) {
    judge_end(study);
    if (nnl_same_word(study->parts[0].key, "train")) {
        SAY(study, "not_validated",
            "The model learned from all of these rows, so their fit flatters it; give --test "
            "FILE.");
    }
    const bool is_unstable = study->result.is_unstable;
    if (is_unstable) {
        SAY(study, "unstable",
            "The plant is unstable, so no free run follows the data for long; use the model under "
            "feedback, and judge it by its one-step fit.");
    }
    const bool is_bounded = is_unstable || judge_fit(study);
    if (is_bounded && !is_unstable) {
        judge_against_linear(study);
    }
    judge_range(study);
    if (is_bounded) {
        judge_residuals(study);
    }
}
