#include "sim/sweep/tally.h"

#include "core/config/emit.h"
#include "core/text.h"
#include "sim/report/cell.h"
#include "sim/report/json.h"
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>

static const char *const statistic_names[] = {"mean", "median", "p5", "p95", "max"};

size_t nnl_tally_sorted(const nnl_tally *tally, const nnl_plan *plan, size_t metric,
                        double *sorted) {
    const size_t n_metrics = nnl_metrics_count(plan->scenario);
    size_t count = 0;
    for (size_t run = 0; run < plan->n_runs; run++) {
        sorted[count] = tally->metrics[run * n_metrics + metric];
        count += isnan(sorted[count]) ? 0 : 1;
    }
    gsl_sort(sorted, 1, count);
    return count;
}

static nnl_statistics statistics_of(const double *sorted, size_t count) {
    if (count == 0) {
        return (nnl_statistics){{NAN, NAN, NAN, NAN, NAN}, 0};
    }
    return (nnl_statistics){
        .values =
            {
                [NNL_MEAN] = gsl_stats_mean(sorted, 1, count),
                [NNL_MEDIAN] = gsl_stats_median_from_sorted_data(sorted, 1, count),
                [NNL_P5] = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.05),
                [NNL_P95] = gsl_stats_quantile_from_sorted_data(sorted, 1, count, 0.95),
                [NNL_MAX] = sorted[count - 1],
            },
        .count = count,
    };
}

void nnl_tally_summarise(nnl_tally *tally, const nnl_plan *plan, double *scratch) {
    for (size_t run = 0; run < plan->n_runs; run++) {
        tally->failed += tally->statuses[run] != NNL_RUN_OK;
    }
    for (size_t metric = 0; metric < nnl_metrics_count(plan->scenario); metric++) {
        tally->statistics[metric] =
            statistics_of(scratch, nnl_tally_sorted(tally, plan, metric, scratch));
    }
    size_t count = 0;
    for (size_t i = 0; tally->training_lengths && i < plan->n_runs / plan->runs_per_design; i++) {
        scratch[count] = tally->training_lengths[i];
        count += isnan(scratch[count]) ? 0 : 1;
    }
    gsl_sort(scratch, 1, count);
    tally->training = statistics_of(scratch, count);
}

static void add_statistics(json_t *json, const nnl_statistics *statistics) {
    for (size_t k = 0; k < NNL_STATISTICS; k++) {
        nnl_json_set_real(json, statistic_names[k], statistics->values[k]);
    }
    nnl_json_set_count(json, "count", statistics->count);
}

nnl_facts nnl_tally_facts(const nnl_plan *plan, const nnl_tally *tallies, nnl_arena *arena) {
    const nnl_scenario *scenario = plan->scenario;
    nnl_facts facts = {0};
    for (size_t i = 0; plan->require && i < scenario->n_contenders; i++) {
        const char *name = scenario->contenders[i].name;
        nnl_facts_add(&facts, name, "runs", (double)plan->n_runs, arena);
        nnl_facts_add(&facts, name, "failed", tallies ? (double)tallies[i].failed : NAN, arena);
        for (size_t k = 0; scenario->contenders[i].design.n_curves > 0 && k < NNL_STATISTICS; k++) {
            nnl_facts_add(&facts, name, nnl_format(arena, "training_length.%s", statistic_names[k]),
                          tallies ? tallies[i].training.values[k] : NAN, arena);
        }
        for (size_t j = 0; j < nnl_metrics_count(scenario); j++) {
            const nnl_metric_info metric = nnl_metric_describe(scenario, j);
            for (size_t k = 0; k < NNL_STATISTICS; k++) {
                nnl_facts_add(
                    &facts, name,
                    nnl_format(arena, "%s.%s.%s", metric.signal, metric.name, statistic_names[k]),
                    tallies ? tallies[i].statistics[j].values[k] : NAN, arena);
            }
        }
    }
    return facts;
}

void nnl_tally_add_json(const nnl_plan *plan, const nnl_tally *tallies, json_t *results) {
    const nnl_scenario *scenario = plan->scenario;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        json_t *own =
            nnl_json_child(nnl_json_child(results, "controllers"), scenario->contenders[i].name);
        nnl_json_set_count(own, "runs", plan->n_runs);
        nnl_json_set_count(own, "failed", tallies[i].failed);
        if (tallies[i].training_lengths) {
            add_statistics(nnl_json_child(own, "training_length"), &tallies[i].training);
        }
        for (size_t j = 0; j < nnl_metrics_count(scenario); j++) {
            const nnl_metric_info metric = nnl_metric_describe(scenario, j);
            add_statistics(nnl_json_child(nnl_json_metric_home(own, metric), metric.name),
                           &tallies[i].statistics[j]);
        }
    }
}

static void write_number(FILE *file, double value) {
    char text[1 + NNL_NUMBER_SIZE] = ",";
    (void)fwrite_unlocked(text, 1, isnan(value) ? 1 : 1 + nnl_print_exact(text + 1, value), file);
}

/* For each axis, the cell of each value that is no number. */
static const char ***text_cells(const nnl_plan *plan, nnl_arena *arena) {
    const char ***cells = NNL_NEW(arena, const char **, plan->n_axes);
    for (size_t i = 0; i < plan->n_axes; i++) {
        const nnl_axis *axis = &plan->axes[i];
        cells[i] = NNL_NEW(arena, const char *, axis->listed ? axis->count : 0);
        for (size_t j = 0; j < axis->count; j++) {
            if (isnan(axis->numbers[j])) {
                cells[i][j] = nnl_text_cell(
                    nnl_yaml_text(nnl_axis_value(axis, j, arena), true, arena), arena);
            }
        }
    }
    return cells;
}

static void write_header(const nnl_plan *plan, FILE *file, nnl_arena *arena) {
    nnl_write(file, "run,controller");
    for (size_t i = 0; i < plan->n_axes; i++) {
        nnl_write(file, ",%s", nnl_text_cell(plan->axes[i].path, arena));
    }
    nnl_write(file, ",status,samples");
    for (size_t i = 0; i < nnl_metrics_count(plan->scenario); i++) {
        const nnl_metric_info metric = nnl_metric_describe(plan->scenario, i);
        nnl_write(file, ",%s.%s", metric.signal, metric.name);
    }
}

void nnl_tally_write_runs(const nnl_plan *plan, const nnl_tally *tallies, FILE *file,
                          nnl_arena *arena) {
    const nnl_scenario *scenario = plan->scenario;
    const size_t n_metrics = nnl_metrics_count(scenario);
    const char ***texts = text_cells(plan, arena);
    write_header(plan, file, arena);
    for (size_t row = 0; row < plan->n_runs * scenario->n_contenders; row++) {
        const size_t run = row / scenario->n_contenders;
        const size_t contender = row % scenario->n_contenders;
        const nnl_tally *tally = &tallies[contender];
        nnl_write(file, "\n%zu,%s", run, scenario->contenders[contender].name);
        for (size_t i = 0; i < plan->n_axes; i++) {
            const size_t index = nnl_axis_index(&plan->axes[i], run);
            write_number(file, plan->axes[i].numbers[index]);
            if (isnan(plan->axes[i].numbers[index])) {
                nnl_write(file, "%s", texts[i][index]);
            }
        }
        nnl_write(file, ",%s,%u", nnl_run_status_names[tally->statuses[run]], tally->samples[run]);
        for (size_t i = 0; i < n_metrics; i++) {
            write_number(file, tally->metrics[run * n_metrics + i]);
        }
    }
    nnl_write(file, "\n");
}
