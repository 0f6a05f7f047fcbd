/* Formatting and reading text. Nothing here follows the locale: a half is always "0.5". */
#ifndef NNL_CORE_TEXT_H
#define NNL_CORE_TEXT_H

#include "core/arena.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* As snprintf, but the result is the length written. */
size_t nnl_print(char *buffer, size_t size, const char *format, ...) NNL_PRINTF(3, 4);
size_t nnl_vprint(char *buffer, size_t size, const char *format, va_list args);

/* As fprintf. Errors show in ferror(). */
void nnl_write(FILE *file, const char *format, ...) NNL_PRINTF(2, 3);

char *nnl_format(nnl_arena *arena, const char *format, ...) NNL_PRINTF(2, 3) NNL_NEVER_NULL;
char *nnl_substring(nnl_arena *arena, const char *text, size_t length) NNL_NEVER_NULL;

/* Appends `item` to a list that may still be nullptr. */
const char *nnl_join(nnl_arena *arena, const char *list, const char *separator, const char *item);

enum { NNL_NUMBER_SIZE = 32 };

/* Writes text that reads back to the same bits, and returns its length. */
size_t nnl_print_exact(char buffer[NNL_NUMBER_SIZE], double value);
const char *nnl_format_exact(nnl_arena *arena, double value);

/* As strtod. */
double nnl_scan_number(const char *text, const char **end);

/* True if all of `text` is one finite decimal number. */
bool nnl_is_number(const char *text, double *value);

static inline bool nnl_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool nnl_is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* True if the texts differ at most in the case of ASCII letters. */
bool nnl_same_word(const char *a, const char *b);

/* The number of UTF-8 characters. */
size_t nnl_text_width(const char *text);

static inline bool nnl_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* Text that grows at its end, in linear time. Start with only the arena set. */
typedef struct {
    nnl_arena *arena;
    char *text; /* nullptr while it is empty */
    size_t length, capacity;
} nnl_builder;

void nnl_append(nnl_builder *self, const char *format, ...) NNL_PRINTF(2, 3);

static inline const char *nnl_built(const nnl_builder *self) {
    return self->text ? self->text : "";
}

/* As the text of an element or an attribute, in HTML or XML. */
const char *nnl_markup_text(const char *text, nnl_arena *arena);

/* As running text in LaTeX. */
const char *nnl_latex_text(const char *text, nnl_arena *arena);

#endif
