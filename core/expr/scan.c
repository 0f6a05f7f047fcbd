#include "core/expr/scan.h"

#include "core/text.h"
#include <math.h>
#include <string.h>

enum { LARGEST_SHIFT = 1000 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

/* Greek and other scripts are letters; the blocks that hold look-alike operators are not. */
static bool starts_letter(const char *text) {
    const unsigned char lead = (unsigned char)text[0];
    if (lead < 0x80U) {
        return nnl_is_letter(text[0]) || text[0] == '_';
    }
    const bool is_symbol =
        lead == 0xC2U || lead == 0xE2U || strncmp(text, "×", 2) == 0 || strncmp(text, "÷", 2) == 0;
    return !is_symbol || strncmp(text, "µ", 2) == 0;
}

static size_t name_length(const char *text, bool with_dots) {
    size_t length = 0;
    while (starts_letter(text + length) || (length > 0 && nnl_is_digit(text[length])) ||
           (length > 0 && with_dots && text[length] == '.' && starts_letter(text + length + 1))) {
        length++;
    }
    return length;
}

bool nnl_is_name(const char *text) {
    return *text && name_length(text, false) == strlen(text);
}

static void move(nnl_scanner *self, size_t bytes) {
    for (; bytes > 0; bytes--, self->next++) {
        if (*self->next == '\n') {
            self->at.line += self->at.line > 0;
            self->at.column = self->margin;
            self->starts_line = true;
        } else {
            self->at.column += !continues_character(*self->next);
        }
    }
}

static void pass_word(nnl_scanner *self, size_t bytes) {
    move(self, bytes);
    self->last_end = self->at;
    self->starts_line = false;
    for (;;) {
        move(self, strspn(self->next, " \t\r\n"));
        if (*self->next == '#') {
            move(self, strcspn(self->next, "\n"));
        } else if (strncmp(self->next, "\u00A0", 2) == 0) { /* as pasted from a web page */
            move(self, 2);
        } else {
            return;
        }
    }
}

nnl_scanner nnl_scanner_on(const nnl_node *scalar, nnl_arena *arena) {
    nnl_scanner self = {
        .next = scalar->text, .at = scalar->at, .margin = scalar->at.column, .arena = arena};
    pass_word(&self, 0);
    return self;
}

bool nnl_scan_accept(nnl_scanner *scanner, const char *word) {
    const size_t length = strlen(word);
    if (strncmp(scanner->next, word, length) != 0 ||
        (nnl_is_letter(word[0]) && name_length(scanner->next, true) != length)) {
        return false;
    }
    pass_word(scanner, length);
    return true;
}

bool nnl_scan_at_name(const nnl_scanner *scanner) {
    return starts_letter(scanner->next);
}

bool nnl_scan_literal(nnl_scanner *scanner, double *value) {
    const char *start = scanner->next;
    if (!nnl_is_digit(start[0]) && !(start[0] == '.' && nnl_is_digit(start[1]))) {
        return false;
    }
    const char *end = start + 1;
    *value = start[1] == 'x' || start[1] == 'X' ? start[0] - '0' : nnl_scan_number(start, &end);
    pass_word(scanner, (size_t)(end - start));
    return true;
}

static nnl_status scan_index(nnl_scanner *self, nnl_mention *mention, nnl_error *err) {
    bool is_index = nnl_scan_accept(self, "k");
    const int direction = nnl_scan_accept(self, "+") ? 1 : nnl_scan_accept(self, "-") ? -1 : 0;
    double samples = 0;
    if (direction != 0) {
        is_index = is_index && nnl_scan_literal(self, &samples) && samples == floor(samples);
    }
    if (!is_index || !nnl_scan_accept(self, "]")) {
        return NNL_FAIL(err, mention->at, "write a sample of %s as %s[k], %s[k-1] and so on",
                        mention->name, mention->name, mention->name);
    }
    if (samples > LARGEST_SHIFT) {
        return NNL_FAIL(err, mention->at,
                        "an index may reach at most %d samples; for dead time, use actuator.delay",
                        LARGEST_SHIFT);
    }
    mention->indexed = true;
    mention->shift = direction * (int)samples;
    return NNL_OK;
}

nnl_status nnl_scan_mention(nnl_scanner *scanner, nnl_mention *mention, nnl_error *err) {
    const size_t length = name_length(scanner->next, true);
    if (length == 0) {
        return NNL_FAIL_EXPECTED(scanner, "a name", err);
    }
    *mention = (nnl_mention){.name = nnl_substring(scanner->arena, scanner->next, length),
                             .at = scanner->at};
    pass_word(scanner, length);
    while (nnl_scan_accept(scanner, "'") || nnl_scan_accept(scanner, "’")) {
        mention->primes++;
    }
    return mention->primes == 0 && nnl_scan_accept(scanner, "[") ? scan_index(scanner, mention, err)
                                                                 : NNL_OK;
}

static const char *likely_slip(const nnl_scanner *self) {
    const char *next = self->next;
    if (next[0] == ',' && nnl_is_digit(next[1])) {
        return "; write decimals with a point, not a comma";
    }
    if (starts_letter(next) || nnl_is_digit(next[0]) || next[0] == '(') {
        return "; write * for a product, and numbers without units";
    }
    if (next[0] == '%') {
        return "; write mod(a, b) for a remainder, and # before a comment";
    }
    if (next[0] == '=') {
        return "; write == to compare, and start each equation on a line of its own";
    }
    return (unsigned char)next[0] >= 0x80U ? "; retype it with the plain signs + - * / ^" : "";
}

void nnl_scan_complain(const nnl_scanner *scanner, const char *expected, nnl_error *err) {
    if (*scanner->next == '\0' || (scanner->starts_line && nnl_scan_at_name(scanner))) {
        nnl_error_set(err, scanner->last_end, "expected %s before the end of the line", expected);
        return;
    }
    int length = (int)fmin(40, fmax(1, (double)name_length(scanner->next, true)));
    while (continues_character(scanner->next[length])) {
        length++;
    }
    nnl_error_set(err, scanner->at, "expected %s, not '%.*s'%s", expected, length, scanner->next,
                  likely_slip(scanner));
}
