#include "sim/sweep/journal.h"

#include "core/file.h"
#include "core/text.h"
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KIND "nnloop journal"

typedef struct {
    char kind[sizeof KIND];
    unsigned char version;
    uint64_t fingerprint, n_glimpses;
    int64_t program_size, program_time;
} heading;

static heading heading_for(uint64_t fingerprint, const nnl_ledger *ledger) {
    struct stat program = {};
    (void)stat("/proc/self/exe", &program);
    return (heading){KIND, 1, fingerprint, ledger->n_glimpses, program.st_size, program.st_mtime};
}

/* Returns the bytes that they take. A kill may have left the last one torn. */
static size_t enter_whole_entries(FILE *file, nnl_ledger *ledger, nnl_arena *scratch) {
    size_t total = 0;
    nnl_entry_head head;
    for (bool is_whole = true; is_whole && fread(&head, sizeof head, 1, file) == 1;) {
        const size_t size = nnl_entry_size(ledger, &head);
        nnl_entry_head *entry = nnl_alloc(scratch, 1, size + sizeof head);
        *entry = head;
        is_whole = size > 0 && fread(entry + 1, size - sizeof head, 1, file) == 1 &&
                   nnl_entry_is_whole(ledger, entry);
        if (is_whole) {
            nnl_ledger_enter(ledger, entry);
            total += size;
        }
        nnl_arena_free(scratch);
    }
    return total;
}

nnl_status nnl_journal_open(nnl_journal *self, const char *folder, uint64_t fingerprint,
                            nnl_ledger *ledger, nnl_arena *arena, nnl_error *err) {
    self->path = nnl_format(arena, "%s/.nnloop-journal", folder);
    const int descriptor = open(self->path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return NNL_FAIL_IO(err, self->path, "write");
    }
    self->file = nnl_file_own(arena, fdopen(descriptor, "r+b"));
    const heading wanted = heading_for(fingerprint, ledger);
    heading found = {};
    if (fread(&found, 1, sizeof found, self->file) > 0 &&
        memcmp(found.kind, KIND, sizeof KIND) != 0) {
        return NNL_FAIL(err, NNL_IN_FILE(self->path),
                        "nnloop did not write this file, so it stays; move it, or choose another "
                        "folder with -o");
    }
    const size_t kept =
        memcmp(&found, &wanted, sizeof wanted) == 0
            ? sizeof wanted + enter_whole_entries(self->file, ledger, nnl_arena_within(arena))
            : 0;
    if (fseeko(self->file, (off_t)kept, SEEK_SET) != 0 || ftruncate(descriptor, (off_t)kept) != 0) {
        return NNL_FAIL_IO(err, self->path, "write");
    }
    return kept > 0 ? NNL_OK : nnl_journal_add(self, &wanted, sizeof wanted, err);
}

nnl_status nnl_journal_add(const nnl_journal *self, const void *entry, size_t size,
                           nnl_error *err) {
    return fwrite(entry, size, 1, self->file) == 1 && fflush(self->file) == 0
               ? NNL_OK
               : NNL_FAIL_IO(err, self->path, "write");
}

void nnl_journal_remove(const nnl_journal *self) {
    unlink(self->path);
}
