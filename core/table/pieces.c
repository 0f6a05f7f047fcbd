#include "core/table/pieces.h"

#include "core/step/real.h"
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 17, MOST_MEGABYTES = 2000, MOST_ROW_MEGABYTES = 200 };

typedef struct {
    unsigned line_ends, quotes, nuls;
} census;

/* A line ends with LF, CR or both. text[size] must be readable. */
NNL_CLONED static census take_census(const char *text, size_t size) {
    unsigned line_ends = 0;
    unsigned quotes = 0;
    unsigned nuls = 0;
#pragma omp simd reduction(+ : line_ends, quotes, nuls)
    for (size_t i = 0; i < size; i++) {
        line_ends += (unsigned)((text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n')));
        quotes += text[i] == '"';
        nuls += text[i] == '\0';
    }
    return (census){line_ends, quotes, nuls};
}

/* Up to the last line end that is certainly whole, or all of it if there is none. */
static size_t whole_lines(const char *text, size_t size) {
    size_t end = size - (text[size - 1] == '\r');
    const size_t all = end;
    while (end > 0 && text[end - 1] != '\n' && text[end - 1] != '\r') {
        end--;
    }
    return end > 0 ? end : all;
}

nnl_status nnl_pieces_find(const char *path, nnl_pieces *pieces, nnl_arena *arena, nnl_error *err) {
    *pieces = (nnl_pieces){.path = path};
    NNL_TRY(nnl_file_open(path, &pieces->file, arena, err));
    char *buffer = NNL_NEW(arena, char, PIECE_BYTES + 1);
    nnl_piece open = {0};
    bool in_quotes = false;
    for (bool is_last = false; !is_last;) {
        const ssize_t got = pread(fileno(pieces->file), buffer, PIECE_BYTES, (off_t)pieces->size);
        if (got < 0) {
            return NNL_FAIL_IO(err, path, "read");
        }
        buffer[got] = '\0';
        is_last = got < PIECE_BYTES;
        const size_t size = is_last ? (size_t)got : whole_lines(buffer, PIECE_BYTES);
        const census found = take_census(buffer, size);
        if (found.nuls > 0) {
            return NNL_FAIL(err, NNL_IN_FILE(path),
                            "this is not UTF-8 text; save it as CSV in UTF-8");
        }
        in_quotes ^= found.quotes % 2;
        open.size += size;
        open.lines += found.line_ends + is_last;
        pieces->size += size;
        if (pieces->size >> 20U > MOST_MEGABYTES || open.size >> 20U > MOST_ROW_MEGABYTES) {
            return NNL_FAIL(
                err, NNL_IN_FILE(path),
                "a data file may have %d MB, and %d MB after a quote that does not close",
                MOST_MEGABYTES, MOST_ROW_MEGABYTES);
        }
        if (is_last || (!in_quotes && strchr("\r\n", buffer[size - 1]))) {
            *NNL_PUSH(arena, nnl_piece, pieces->items, pieces->count) = open;
            pieces->lines += open.lines;
            open = (nnl_piece){.offset = pieces->size, .lines_before = pieces->lines};
        }
    }
    return NNL_OK;
}

nnl_status nnl_pieces_read(const nnl_pieces *pieces, size_t first, size_t count, nnl_bytes *text,
                           nnl_arena *arena, nnl_error *err) {
    const size_t offset = pieces->items[first].offset;
    const size_t end =
        first + count < pieces->count ? pieces->items[first + count].offset : pieces->size;
    *text = (nnl_bytes){NNL_NEW(arena, char, end - offset + 1), end - offset};
    size_t lines = first + count >= pieces->count;
    const bool is_whole =
        pread(fileno(pieces->file), text->data, text->size, (off_t)offset) == (ssize_t)text->size;
    const census found = take_census(text->data, text->size);
    lines += found.line_ends;
    if (!is_whole || found.nuls > 0 || (count == 1 && lines != pieces->items[first].lines)) {
        return NNL_FAIL(err, NNL_IN_FILE(pieces->path),
                        "the file changed while it was read; try again");
    }
    *text = first == 0 ? nnl_without_byte_order_mark(*text) : *text;
    return NNL_OK;
}
