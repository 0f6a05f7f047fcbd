#include "core/text.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#define STB_SPRINTF_NOUNALIGNED
#include <stb_sprintf.h>

size_t nnl_vprint(char *buffer, size_t size, const char *format, va_list args) {
    const size_t length =
        (size_t)stbsp_vsnprintf(buffer, size < INT_MAX ? (int)size : INT_MAX, format, args);
    return length < size ? length : size - 1;
}

size_t nnl_print(char *buffer, size_t size, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const size_t length = nnl_vprint(buffer, size, format, args);
    va_end(args);
    return length;
}

static char *write_piece(const char *piece, void *file, int length) {
    (void)fwrite(piece, 1, (size_t)length, file);
    return (char *)piece;
}

void nnl_write(FILE *file, const char *format, ...) {
    char piece[STB_SPRINTF_MIN];
    va_list args;
    va_start(args, format);
    stbsp_vsprintfcb(write_piece, file, piece, format, args);
    va_end(args);
}

char *nnl_format(nnl_arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const size_t size = (size_t)stbsp_vsnprintf(nullptr, 0, format, args) + 1;
    va_end(args);
    char *text = NNL_NEW(arena, char, size);
    va_start(args, format);
    nnl_vprint(text, size, format, args);
    va_end(args);
    return text;
}

char *nnl_substring(nnl_arena *arena, const char *text, size_t length) {
    return memcpy(NNL_NEW(arena, char, length + 1), text, length);
}

const char *nnl_join(nnl_arena *arena, const char *list, const char *separator, const char *item) {
    return list ? nnl_format(arena, "%s%s%s", list, separator, item) : item;
}

size_t nnl_print_exact(char buffer[NNL_NUMBER_SIZE], double value) {
    /* A number that someone typed, such as 0.6, needs only 15 digits and so prints as typed. */
    const bool is_short = fabs(value) < 1e6 && rint(value * 1e9) / 1e9 == value;
    return (size_t)stbsp_sprintf(buffer, is_short ? "%.15g" : "%.17g", value);
}

const char *nnl_format_exact(nnl_arena *arena, double value) {
    char buffer[NNL_NUMBER_SIZE];
    return nnl_substring(arena, buffer, nnl_print_exact(buffer, value));
}

static locale_t shared_c_locale;

static void make_c_locale(void) {
    shared_c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static locale_t c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return shared_c_locale;
}

double nnl_scan_number(const char *text, const char **end) {
    char *stop = nullptr;
    const double value = strtod_l(text, &stop, c_locale());
    *end = stop;
    return value;
}

bool nnl_is_number(const char *text, double *value) {
    const char *end = nullptr;
    *value = nnl_scan_number(text, &end);
    return end != text && *end == '\0' && isfinite(*value) && !strpbrk(text, "xX");
}

bool nnl_same_word(const char *a, const char *b) {
    return strcasecmp_l(a, b, c_locale()) == 0;
}

size_t nnl_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++) {
        width += ((unsigned char)*text & 0xC0U) != 0x80U;
    }
    return width;
}

void nnl_append(nnl_builder *self, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const size_t size = self->length + (size_t)stbsp_vsnprintf(nullptr, 0, format, args) + 1;
    va_end(args);
    if (size > self->capacity) {
        self->capacity = 2 * size;
        self->text =
            memcpy(NNL_NEW(self->arena, char, self->capacity), nnl_built(self), self->length);
    }
    va_start(args, format);
    self->length += nnl_vprint(self->text + self->length, size - self->length, format, args);
    va_end(args);
}

/* XML has no way to write most control characters. */
const char *nnl_markup_text(const char *text, nnl_arena *arena) {
    nnl_builder safe = {.arena = arena};
    for (; *text; text++) {
        const bool is_control = (unsigned char)*text < ' ' && !strchr("\t\n", *text);
        nnl_append(&safe, strchr("<>&\"'", *text) ? "&#%d;" : "%c", is_control ? ' ' : *text);
    }
    return nnl_built(&safe);
}

/* Braces keep characters apart that TeX would join, as in -- or ?`. The straight double quote is in
 * the typewriter font of every encoding. */
const char *nnl_latex_text(const char *text, nnl_arena *arena) {
    static const char special[] = "\\~^<>|`'\"[";
    static const char *const spelled[] = {"\\textbackslash{}",   "\\textasciitilde{}",
                                          "\\textasciicircum{}", "\\textless{}",
                                          "\\textgreater{}",     "\\textbar{}",
                                          "\\textasciigrave{}",  "\\textquotesingle{}",
                                          "\\texttt{\\char34}",  "{[}"};
    nnl_builder safe = {.arena = arena};
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found) {
            nnl_append(&safe, "%s", spelled[found - special]);
        } else {
            const bool would_join = text[1] == *text && strchr("-,", *text);
            nnl_append(&safe,
                       strchr("#$%&_{}", *text)     ? "\\%c"
                       : would_join || *text == '*' ? "{%c}"
                                                    : "%c",
                       (unsigned char)*text < ' ' ? ' ' : *text);
        }
    }
    return nnl_built(&safe);
}
