/* Reads one stamp as a run of numbers, words and a clock time, in whatever order they come. */
#include "core/table/stamps.h"
#include "core/text.h"
#include <string.h>

typedef struct {
    int value, digits;
} number;

typedef struct {
    const char *next;
    number fields[3]; /* of the date */
    int n_fields, named_month;
    char date_mark;    /* after the first field */
    int clock_parts;   /* 0 without a clock */
    bool has_fraction; /* of a second */
    bool is_time_of_day;
    int hours;
    double seconds; /* beside the hours */
} scanner;

static number take_number(scanner *self, int most_digits) {
    number found = {0};
    for (; nnl_is_digit(*self->next) && found.digits < most_digits; found.digits++) {
        found.value = 10 * found.value + (*self->next++ - '0');
    }
    return found;
}

static bool take_before_digit(scanner *self, const char *marks) {
    const bool is_there = *self->next && strchr(marks, *self->next) && nnl_is_digit(self->next[1]);
    self->next += is_there;
    return is_there;
}

static double take_fraction(scanner *self) {
    const number fraction = take_number(self, 9);
    double scale = 1;
    for (int i = 0; i < fraction.digits; i++) {
        scale *= 10;
    }
    self->next += strspn(self->next, "0123456789");
    return fraction.value / scale;
}

/* After the hours: :mm[:ss][.fff], or the same without colons. */
static bool take_clock(scanner *self, int hours, bool has_colons) {
    int parts[2] = {0, 0};
    self->hours = hours;
    for (self->clock_parts = 1; self->clock_parts < 3; self->clock_parts++) {
        if (has_colons ? !take_before_digit(self, ":") : !nnl_is_digit(*self->next)) {
            break;
        }
        parts[self->clock_parts - 1] = take_number(self, 2).value;
    }
    self->seconds = 60.0 * parts[0] + parts[1];
    const char *mark = self->next;
    self->has_fraction = take_before_digit(self, ".,:");
    if (self->has_fraction) {
        /* After a colon stand milliseconds, which not every logger pads. */
        self->seconds += *mark == ':' ? take_number(self, 3).value / 1e3 : take_fraction(self);
    }
    return self->clock_parts > 1 && parts[0] < 60 && parts[1] <= 60 && !nnl_is_digit(*self->next);
}

/* +01, +0100 or +01:00 */
static bool take_zone(scanner *self) {
    const int sign = *self->next++ == '-' ? -1 : 1;
    const number hours = take_number(self, 2);
    take_before_digit(self, ":");
    self->seconds -= sign * (3600.0 * hours.value + 60.0 * take_number(self, 2).value);
    self->is_time_of_day = true;
    return hours.digits > 0 && hours.value <= 14;
}

/* From 1, by the word's first three letters; or 0. */
static int place_among(const char *abbreviations, const char *word, size_t length) {
    for (size_t i = 0; length >= 3 && abbreviations[3 * i]; i++) {
        const char *known = abbreviations + 3 * i;
        if ((word[0] | ' ') == known[0] && (word[1] | ' ') == known[1] &&
            (word[2] | ' ') == known[2]) {
            return (int)i + 1;
        }
    }
    return 0;
}

static bool take_word(scanner *self) {
    const char *word = self->next;
    while (nnl_is_letter(*self->next)) {
        self->next++;
    }
    const size_t length = (size_t)(self->next - word);
    const int month = place_among("janfebmaraprmayjunjulaugsepoctnovdec", word, length);
    if (month > 0 && self->named_month == 0) {
        self->named_month = month;
        return true;
    }
    if (self->clock_parts == 0) {
        return (length == 1 && *word == 'T') || place_among("montuewedthufrisatsun", word, length);
    }
    self->is_time_of_day = true;
    if (length == 2 && strchr("aApP", word[0]) && strchr("mM", word[1])) {
        const bool is_valid = self->hours <= 12;
        self->hours = self->hours % 12 + (strchr("pP", word[0]) ? 12 : 0);
        return is_valid;
    }
    /* Z, UTC, CET and the like. A name gives no offset: a change of zone shows as a jump. */
    return (length == 1 && *word == 'Z') ||
           (length >= 3 && length <= 4 && strchr("TC", self->next[-1]));
}

static bool take_digits(scanner *self) {
    const number found = take_number(self, 8);
    if (*self->next == ':') {
        return self->clock_parts == 0 && found.digits <= 4 && take_clock(self, found.value, true);
    }
    if (found.digits == 8 && self->n_fields == 0 && take_before_digit(self, "T_")) {
        self->fields[0] = (number){found.value / 10000, 4};
        self->fields[1] = (number){found.value / 100 % 100, 2};
        self->fields[2] = (number){found.value % 100, 2};
        self->n_fields = 3;
        return self->clock_parts == 0 && take_clock(self, take_number(self, 2).value, false);
    }
    if (self->n_fields == 3 || found.digits == 3 || found.digits > 4) {
        return false;
    }
    if (self->n_fields == 0) {
        self->date_mark = *self->next;
    }
    self->fields[self->n_fields++] = found;
    return true;
}

static bool take_next(scanner *self) {
    const char c = *self->next;
    if (nnl_is_digit(c)) {
        return take_digits(self);
    }
    if (nnl_is_letter(c)) {
        return take_word(self);
    }
    const bool has_date = self->n_fields + (self->named_month > 0) == 3;
    if (self->clock_parts > 0 && (c == '+' || (c == '-' && (has_date || self->next[-1] != ' ')))) {
        return take_zone(self);
    }
    /* Among the numbers of a date stands one mark, so that "1,5 2" is none. */
    const bool is_in_date = self->named_month == 0 && (self->n_fields == 1 || self->n_fields == 2);
    const bool is_first = self->n_fields + self->named_month + self->clock_parts == 0;
    self->next++;
    if (is_first) {
        return strchr("[, ", c);
    }
    return is_in_date ? nnl_is_letter(*self->next) || (c == self->date_mark && strchr("-/.", c))
                      : strchr("-/., _]", c) != nullptr;
}

static bool make_date(const scanner *self, nnl_stamp *stamp) {
    const number *fields = self->fields;
    const bool year_first = fields[0].digits == 4;
    const number year = fields[year_first ? 0 : self->n_fields - 1];
    int month = fields[year_first].value;
    int day = fields[year_first + 1].value;
    if (self->named_month > 0) {
        day = month;
        month = self->named_month;
    } else if (!year_first && self->date_mark == '.') {
        day = fields[0].value;
        month = fields[1].value;
    } else {
        stamp->may_swap = !year_first;
    }
    stamp->year = (uint16_t)(year.digits == 4 ? year.value : (year.value + 31) % 100 + 1969);
    stamp->month = (uint8_t)month;
    stamp->day = (uint8_t)day;
    const bool fits = month <= 12 || (stamp->may_swap && month <= 31 && day <= 12);
    return year.digits > 1 && stamp->year > 0 && month >= 1 && day >= 1 && day <= 31 && fits;
}

bool nnl_stamp_read(const char *text, nnl_stamp *stamp, double *seconds) {
    scanner self = {.next = text};
    while (*self.next) {
        if (!take_next(&self)) {
            return false;
        }
    }
    const int date_parts = self.n_fields + (self.named_month > 0);
    const bool is_short = self.clock_parts == 2 && date_parts == 0 && !self.is_time_of_day;
    nnl_stamp found = {.has_clock = self.clock_parts > 0,
                       .may_be_minutes = is_short && !self.has_fraction,
                       .is_minutes = is_short && self.has_fraction};
    if (date_parts == 0 ? !found.has_clock : date_parts != 3 || !make_date(&self, &found)) {
        return false;
    }
    *stamp = found;
    *seconds = 3600.0 * self.hours + self.seconds;
    if (found.is_minutes) {
        const int whole = (int)self.seconds / 60;
        *seconds = 60.0 * self.hours + whole + (self.seconds - 60.0 * whole);
    }
    return true;
}
