/* One source on its way into records: its columns, its timing and its gaps. */
#ifndef NNL_SIM_IDENTIFY_LOG_H
#define NNL_SIM_IDENTIFY_LOG_H

#include "core/table/timing.h"
#include "sim/identify/records.h"

typedef struct {
    const nnl_source *source;
    bool may_lack_outputs;
    nnl_selection selection;
    nnl_timing timing;
} nnl_log;

/* Signals count the inputs, and then the outputs. */
size_t nnl_selection_count(const nnl_selection *selection);
const nnl_pick *nnl_selection_pick(const nnl_selection *selection, size_t index);

/* nullptr for an output that the source lacks. */
const nnl_column *nnl_log_column(const nnl_log *own, size_t signal);

/* These two set the selection and the timing. */
nnl_status nnl_log_choose_columns(nnl_log *own, nnl_record_choice choice, nnl_findings *findings,
                                  nnl_error *err);
nnl_status nnl_log_repeat_columns(const nnl_log *first, const nnl_node *time, nnl_log *own,
                                  nnl_arena *arena, nnl_error *err);

/* Finds the time among the columns that are not selected. */
nnl_status nnl_log_read_timing(nnl_log *own, const nnl_node *time, nnl_arena *arena,
                               nnl_error *err);

nnl_status nnl_log_check_cells(const nnl_log *own, nnl_arena *arena, nnl_error *err);

typedef struct {
    nnl_stretch *items;
    size_t count;
} nnl_stretch_list;

/* Appends its stretches, with rows counted from `offset`, and remarks on what lies between them. */
nnl_status nnl_log_split(const nnl_log *own, size_t offset, nnl_stretch_list *list,
                         nnl_findings *findings, nnl_error *err);

/* As nnl_records has them. `times` starts zeroed. */
void nnl_log_fill_times(const nnl_log *own, double sample_time, double *times);

#endif
