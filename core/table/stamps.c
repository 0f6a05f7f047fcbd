#include "core/table/stamps.h"

#include <math.h>
#include <time.h>

static constexpr double HOUR = 3600.0;
static constexpr double DAY = 86400.0;

static double midnight_of(nnl_stamp stamp, bool day_first) {
    const bool swaps = stamp.may_swap && day_first;
    struct tm date = {.tm_year = stamp.year - 1900,
                      .tm_mon = (swaps ? stamp.day : stamp.month) - 1,
                      .tm_mday = swaps ? stamp.month : stamp.day};
    return (double)timegm(&date);
}

static bool same_date(nnl_stamp a, nnl_stamp b) {
    return a.year == b.year && a.month == b.month && a.day == b.day && a.may_swap == b.may_swap;
}

static void doubt(nnl_stamps *self, size_t row, const char *cause) {
    if (!self->doubt) {
        self->doubt = cause;
        self->doubt_row = row;
    }
}

/* A number over 12 tells. So does a log that runs on through midnight in only one reading. */
static bool is_day_first(nnl_stamps *self, const nnl_stamp *dates, const double *seconds,
                         size_t n_rows) {
    bool proven[2] = {false, false}; /* month first, day first */
    bool runs_on[2] = {false, false};
    bool is_open = false;
    size_t first_change = 0;
    for (size_t i = 0, last = 0; i < n_rows; i++) {
        if (!dates[i].may_swap || isnan(seconds[i])) {
            continue;
        }
        proven[0] |= dates[i].day > 12;
        proven[1] |= dates[i].month > 12;
        if (proven[0] && proven[1]) {
            doubt(self, i,
                  "some dates have the day first and some the month; write them as 2024-12-31");
        }
        if (is_open && !same_date(dates[i], dates[last])) {
            first_change = first_change ? first_change : i;
            for (int order = 0; order < 2; order++) {
                const double step = midnight_of(dates[i], order) - midnight_of(dates[last], order) +
                                    seconds[i] - seconds[last];
                runs_on[order] |= step > 0 && step < DAY;
            }
        }
        is_open = true;
        last = i;
    }
    const bool *evidence = proven[0] || proven[1] ? proven : runs_on;
    if (evidence[0] != evidence[1]) {
        self->reading = evidence[1] ? "dates with the day first" : "dates with the month first";
    } else if (first_change) {
        doubt(self, first_change,
              "no date shows whether the day or the month comes first; write them as 2024-12-31");
    }
    return evidence[1];
}

static void add_dates(nnl_stamps *self, const nnl_stamp *dates, double *seconds, size_t n_rows) {
    self->reading = "dates";
    const bool day_first = is_day_first(self, dates, seconds, n_rows);
    nnl_stamp last = {0};
    double origin = NAN;
    double midnight = NAN;
    for (size_t i = 0; i < n_rows; i++) {
        if (isnan(seconds[i])) {
            continue;
        }
        if (dates[i].year == 0) {
            doubt(self, i, "this time has no date, though others do; add it");
        } else if (!same_date(dates[i], last)) {
            last = dates[i];
            midnight = midnight_of(last, day_first);
            origin = isnan(origin) ? midnight : origin;
        }
        seconds[i] += midnight - origin;
    }
}

/* 12:30 is hours and minutes, unless the column passes 23:59 or has 12:30.5 too. */
static void count_on(nnl_stamps *self, double *seconds, size_t n_rows) {
    bool are_short = false;
    bool are_minutes = false;
    for (size_t i = 0; i < n_rows; i++) {
        are_short |= self->rows[i].may_be_minutes;
        are_minutes |=
            self->rows[i].is_minutes || (self->rows[i].may_be_minutes && seconds[i] > DAY);
    }
    self->reading = are_minutes ? "minutes and seconds"
                    : are_short ? "hours and minutes"
                                : "clock times";
    const double period = are_minutes ? HOUR : DAY;
    double turns = 0;
    double last = NAN;
    for (size_t i = 0; i < n_rows; i++) {
        const double shown = seconds[i] / (are_minutes && self->rows[i].may_be_minutes ? 60 : 1);
        turns += last - shown > period / 2;
        last = isnan(shown) ? last : shown;
        seconds[i] = shown + turns * period;
    }
}

void nnl_stamps_settle(nnl_stamps *stamps, const nnl_stamps *dates, double *seconds,
                       size_t n_rows) {
    if (stamps->has_date || dates) {
        add_dates(stamps, stamps->has_date ? stamps->rows : dates->rows, seconds, n_rows);
    } else {
        count_on(stamps, seconds, n_rows);
    }
}
