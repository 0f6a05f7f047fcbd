/* Clock and date stamps: one cell's text, and then a column's as seconds. */
#ifndef NNL_CORE_TABLE_STAMPS_H
#define NNL_CORE_TABLE_STAMPS_H

#include <stddef.h>
#include <stdint.h>

/* What a stamp says beside its time of day. All is zero for a cell without a stamp. */
typedef struct {
    uint16_t year; /* 0 without a date */
    uint8_t month, day;
    bool may_swap; /* as in 01/02/2024, which is stored as if the month came first */
    bool has_clock;
    bool may_be_minutes; /* as in 12:30, which is stored as hours and minutes */
    bool is_minutes;     /* as in 12:30.5 */
} nnl_stamp;

/* `seconds` counts from the date's midnight, in UTC if the stamp has a zone. */
bool nnl_stamp_read(const char *text, nnl_stamp *stamp, double *seconds);

typedef struct {
    nnl_stamp *rows;
    const char *reading; /* for people, such as "dates with the day first" */
    const char *doubt;   /* why the column cannot be read, or nullptr */
    size_t doubt_row;
    bool has_date, has_clock;
} nnl_stamps;

/* Turns each row's seconds into those since the midnight before the first. What one stamp leaves
 * open, the others settle. `dates` is a column of dates beside a column of clock times, or nullptr.
 */
void nnl_stamps_settle(nnl_stamps *stamps, const nnl_stamps *dates, double *seconds, size_t n_rows);

#endif
