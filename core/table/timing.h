/* When a table's rows were sampled, from its column of times or from what the file states. */
#ifndef NNL_CORE_TABLE_TIMING_H
#define NNL_CORE_TABLE_TIMING_H

#include "core/table/spacing.h"
#include "core/table/table.h"

typedef struct {
    size_t column;       /* or NNL_NONE */
    double unit;         /* of the column, in seconds */
    bool only_counts;    /* the column is 1, 2, 3... without a name, so it may number the rows */
    nnl_spacing spacing; /* in the column's unit */
    double sample_time;  /* in seconds; NaN if nothing gives it */
    const char *origin;  /* of the sample time, for people: "column 1 (Time), in ms" */
} nnl_timing;

typedef struct {
    const char *name; /* of the column, or "none"; nullptr to find it */
    nnl_where at;
    const bool *taken; /* columns with another use; may be nullptr */
} nnl_time_choice;

/* Refuses times that have no even step. `timing->column` is set even then. */
nnl_status nnl_timing_read(const nnl_table *table, nnl_time_choice choice, nnl_timing *timing,
                           nnl_arena *arena, nnl_error *err);

/* Without a column of times: from a column such as Ts, a line above the header, or a variable. */
nnl_timing nnl_timing_stated(const nnl_table *table, nnl_arena *arena);

/* As in "time jumps by 2 s at line 4". */
const char *nnl_timing_break(const nnl_table *table, const nnl_timing *timing, size_t index,
                             nnl_arena *arena);

/* What was accepted as even though it hardly looks so, as a clause; or nullptr. */
const char *nnl_timing_caveat(const nnl_table *table, const nnl_timing *timing, nnl_arena *arena);

#endif
