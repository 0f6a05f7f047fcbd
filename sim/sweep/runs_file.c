/* runs.csv. Printing a number costs as much as simulating some samples, so threads share the rows.
 */
#include "core/config/emit.h"
#include "core/parallel.h"
#include "core/text.h"
#include "sim/loop/metrics.h"
#include "sim/report/cell.h"
#include "sim/sweep/report.h"
#include <string.h>

enum { ROWS_IN_PAGE = 256, PAGES_AT_ONCE = 64 };

typedef struct {
    const nnl_ledger *ledger;
    size_t threads;
    FILE *file;
    const char ***cells; /* for each axis with a list, the text of each value */
    size_t longest_row, first_row, n_rows;
    struct {
        const char *text;
        size_t size;
    } pages[PAGES_AT_ONCE];
} writer;

static void list_cells(writer *self, nnl_arena *arena) {
    const nnl_plan *plan = self->ledger->plan;
    self->cells = NNL_NEW(arena, const char **, plan->n_axes);
    for (size_t i = 0; i < plan->n_axes; i++) {
        const nnl_axis *axis = &plan->axes[i];
        size_t longest = NNL_NUMBER_SIZE;
        self->cells[i] = NNL_NEW(arena, const char *, axis->listed ? axis->count : 0);
        for (size_t j = 0; axis->listed && j < axis->count; j++) {
            const char *text = self->cells[i][j] =
                isnan(axis->numbers[j])
                    ? nnl_text_cell(nnl_yaml_text(nnl_node_item(axis->listed, j), true, arena),
                                    arena)
                    : nnl_format_exact(arena, axis->numbers[j]);
            longest = strlen(text) > longest ? strlen(text) : longest;
        }
        self->longest_row += 1 + longest;
    }
}

static char *add_number(char *end, double value) {
    *end++ = ',';
    return isnan(value) ? end : end + nnl_print_exact(end, value);
}

static char *add_text(char *end, const char *text) {
    *end++ = ',';
    return stpcpy(end, text);
}

static char *add_row(const writer *self, size_t row, char *end) {
    const nnl_plan *plan = self->ledger->plan;
    const size_t run = row / plan->scenario->n_contenders;
    const size_t contender = row % plan->scenario->n_contenders;
    const nnl_record *record = nnl_ledger_record(self->ledger, contender, run);
    end += nnl_print(end, NNL_NUMBER_SIZE, "%zu", run);
    end = add_text(end, plan->scenario->contenders[contender].name);
    for (size_t i = 0; i < plan->n_axes; i++) {
        const nnl_axis *axis = &plan->axes[i];
        end = axis->listed ? add_text(end, self->cells[i][nnl_axis_index(axis, run)])
                           : add_number(end, nnl_axis_number(axis, run));
    }
    end = add_number(add_text(end, nnl_run_status_names[record->status]), record->samples);
    for (size_t i = 0; i < nnl_metrics_count(plan->scenario); i++) {
        end = add_number(end, record->metrics[i]);
    }
    *end++ = '\n';
    return end;
}

static nnl_status print_page(void *context, size_t page, nnl_arena *arena, nnl_error *) {
    writer *self = context;
    const size_t first = self->first_row + page * ROWS_IN_PAGE;
    char *end = NNL_NEW(arena, char, ROWS_IN_PAGE * self->longest_row);
    self->pages[page].text = end;
    for (size_t row = first; row < first + ROWS_IN_PAGE && row < self->n_rows; row++) {
        end = add_row(self, row, end);
    }
    self->pages[page].size = (size_t)(end - self->pages[page].text);
    return NNL_OK;
}

static nnl_status write_pages(void *context, nnl_arena *arena, nnl_error *err) {
    writer *self = context;
    const size_t left = (self->n_rows - self->first_row + ROWS_IN_PAGE - 1) / ROWS_IN_PAGE;
    const size_t count = left < PAGES_AT_ONCE ? left : PAGES_AT_ONCE;
    NNL_TRY(nnl_jobs_run((nnl_jobs){print_page, self, count, self->threads}, arena, err));
    for (size_t i = 0; i < count; i++) {
        (void)fwrite(self->pages[i].text, 1, self->pages[i].size, self->file);
    }
    self->first_row += count * ROWS_IN_PAGE;
    return NNL_OK;
}

nnl_status nnl_sweep_write_runs(const nnl_ledger *ledger, size_t threads, FILE *file,
                                nnl_arena *arena, nnl_error *err) {
    const nnl_plan *plan = ledger->plan;
    const nnl_scenario *scenario = plan->scenario;
    writer self = {ledger, threads, file, .n_rows = plan->n_runs * scenario->n_contenders};
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const size_t length = strlen(scenario->contenders[i].name);
        self.longest_row = length > self.longest_row ? length : self.longest_row;
    }
    self.longest_row += (nnl_metrics_count(scenario) + 4) * (1 + NNL_NUMBER_SIZE);
    list_cells(&self, arena);
    nnl_write(file, "run,controller");
    for (size_t i = 0; i < plan->n_axes; i++) {
        nnl_write(file, ",%s", nnl_text_cell(plan->axes[i].path, arena));
    }
    nnl_write(file, ",status,samples");
    for (size_t i = 0; i < nnl_metrics_count(scenario); i++) {
        nnl_write(file, ",%s", nnl_metric_name(scenario, i, arena));
    }
    nnl_write(file, "\n");
    while (self.first_row < self.n_rows) {
        NNL_TRY(nnl_arena_run_briefly(arena, write_pages, &self, err));
    }
    return NNL_OK;
}
