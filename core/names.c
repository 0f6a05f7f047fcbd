#include "core/names.h"

#include "core/text.h"
#include <string.h>

enum { LONGEST_COMPARED = 63, MOST_LISTED = 24 };

const char *nnl_name_at(nnl_names names, size_t index) {
    const char *name = nullptr;
    memcpy(&name, (const char *)names.first + index * names.stride, sizeof name);
    return name;
}

size_t nnl_find_name(nnl_names names, const char *name) {
    for (size_t i = 0; i < names.count; i++) {
        const char *known = nnl_name_at(names, i);
        if (known && strcmp(known, name) == 0) {
            return i;
        }
    }
    return NNL_NONE;
}

size_t nnl_find_word(nnl_names names, const char *word) {
    size_t found = nnl_find_name(names, word);
    if (found != NNL_NONE) {
        return found;
    }
    for (size_t i = 0; i < names.count; i++) {
        const char *known = nnl_name_at(names, i);
        if (known && nnl_same_word(known, word)) {
            if (found != NNL_NONE) {
                return NNL_NONE;
            }
            found = i;
        }
    }
    return found;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from a to b, where swapping two neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = least(strlen(a), LONGEST_COMPARED);
    const size_t columns = least(strlen(b), LONGEST_COMPARED);
    size_t d[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                d[i][j] = i + j;
                continue;
            }
            const bool differs = (a[i - 1] | ' ') != (b[j - 1] | ' ');
            d[i][j] = least(least(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                d[i][j] = least(d[i][j], d[i - 2][j - 2] + 1);
            }
        }
    }
    return d[rows][columns];
}

static const char *nearest(nnl_names names, const char *name) {
    const char *best = nullptr;
    size_t bound = (strlen(name) + 1) / 3 + 1; /* further off than this is another word */
    for (size_t i = 0; i < names.count; i++) {
        const char *known = nnl_name_at(names, i);
        const size_t distance = known ? edit_distance(name, known) : bound;
        if (distance < bound) {
            best = known;
            bound = distance;
        }
    }
    return best;
}

void nnl_error_unknown(nnl_error *err, nnl_where at, const char *kind, const char *name,
                       nnl_names known) {
    nnl_error_set(err, at, "unknown %s '%.100s'", kind, name);
    const char *guess = nearest(known, name);
    if (guess) {
        nnl_error_append(err, "; did you mean '%s'?", guess);
        return;
    }
    size_t listed = 0;
    for (size_t i = 0; i < known.count && listed <= MOST_LISTED; i++) {
        const char *option = nnl_name_at(known, i);
        if (option) {
            nnl_error_append(err, "%s%s", listed == 0 ? "; choose from " : ", ",
                             listed < MOST_LISTED ? option : "...");
            listed++;
        }
    }
    if (listed == 0) {
        nnl_error_append(err, "; there are none here");
    }
}
