#include "sim/report/folder.h"

#include "core/names.h"
#include "core/text.h"
#include "sim/report/manifest.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name;
    FILE *file; /* while it is open */
    bool is_scratch;
    struct stat old; /* of the file that it will replace; all zero if there is none */
} claim;

struct nnl_folder {
    const char *path, *staging;
    int lock;
    const char **made; /* folders that did not exist, outermost first */
    size_t n_made;
    nnl_manifest old;
    bool keeps_all;
    claim *claims;
    size_t n_claims;
    nnl_arena *arena;
};

#define STAGING ".nnloop-staging"

static void remove_staging(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *listing = descriptor >= 0 ? fdopendir(descriptor) : nullptr;
    if (listing) {
        for (const struct dirent *entry = nullptr; (entry = readdir(listing));) {
            unlinkat(descriptor, entry->d_name, 0);
        }
        closedir(listing);
        rmdir(path);
    }
}

/* The folder has an arena of its own, because release() needs what was allocated after it. */
typedef struct {
    nnl_folder folder;
    nnl_arena arena;
} holder;

static void release(void *object) {
    holder *held = object;
    const nnl_folder *self = &held->folder;
    for (size_t i = 0; i < self->n_claims; i++) {
        if (self->claims[i].file) {
            (void)fclose(self->claims[i].file);
        }
    }
    if (self->staging) {
        remove_staging(self->staging);
    }
    for (size_t i = self->n_made; i-- > 0;) {
        rmdir(self->made[i]); /* only if it is still empty */
    }
    if (self->lock >= 0) {
        close(self->lock);
    }
    nnl_arena_free(&held->arena);
}

static nnl_status make_folders(nnl_folder *self, nnl_error *err) {
    for (const char *end = self->path; *end;) {
        end += strspn(end, "/");
        end += strcspn(end, "/");
        const char *part = nnl_substring(self->arena, self->path, (size_t)(end - self->path));
        if (mkdir(part, 0777) == 0) {
            *NNL_PUSH(self->arena, const char *, self->made, self->n_made) = part;
        } else if (errno != EEXIST) {
            return NNL_FAIL_IO(err, part, "create");
        }
    }
    return NNL_OK;
}

static void close_listing(void *listing) {
    closedir(listing);
}

/* Those of runs that were killed. Such a run's gnuplot may still be writing, so one may stay. */
static void remove_old_stagings(const nnl_folder *self) {
    DIR *listing = opendir(self->path);
    if (!listing) {
        return;
    }
    nnl_own(self->arena, listing, close_listing);
    for (const struct dirent *entry = nullptr; (entry = readdir(listing));) {
        if (nnl_starts_with(entry->d_name, STAGING)) {
            remove_staging(nnl_join(self->arena, self->path, "/", entry->d_name));
        }
    }
}

nnl_status nnl_folder_open(const char *path, nnl_folder **folder, nnl_arena *arena,
                           nnl_error *err) {
    holder *held = nnl_own(arena, NNL_NEW(arena, holder, 1), release);
    held->arena.out_of_memory = arena->out_of_memory;
    nnl_folder *self = *folder = &held->folder;
    *self = (nnl_folder){.path = path, .lock = -1, .arena = &held->arena};
    NNL_TRY(make_folders(self, err));
    self->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->lock < 0) {
        return NNL_FAIL_IO(err, path, "write in");
    }
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "another nnloop is writing here; wait, or choose another folder with -o");
    }
    NNL_TRY(nnl_manifest_read(path, &self->old, self->arena, err));
    remove_old_stagings(self);
    self->staging = mkdtemp(nnl_format(self->arena, "%s/" STAGING "-XXXXXX", path));
    return self->staging ? NNL_OK : NNL_FAIL_IO(err, path, "write in");
}

const char *nnl_folder_staging(const nnl_folder *folder) {
    return folder->staging;
}

static const char *final_path(const nnl_folder *self, const char *name) {
    return nnl_format(self->arena, "%s/%s", self->path, name);
}

static const char *staged_path(const nnl_folder *self, const char *name) {
    return nnl_format(self->arena, "%s/%s", self->staging, name);
}

/* The file is read again only if it has changed since the last look. */
static nnl_status check_replaceable(const nnl_folder *self, claim *wanted, nnl_error *err) {
    const char *path = final_path(self, wanted->name);
    struct stat now;
    if (lstat(path, &now) != 0) {
        return NNL_OK;
    }
    const bool is_as_before = now.st_ino == wanted->old.st_ino &&
                              now.st_ctim.tv_sec == wanted->old.st_ctim.tv_sec &&
                              now.st_ctim.tv_nsec == wanted->old.st_ctim.tv_nsec;
    if (!is_as_before && !nnl_manifest_owns(&self->old, wanted->name, path)) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "nnloop did not write this file, or it was edited since, so it stays; move "
                        "it, or choose another folder with -o");
    }
    wanted->old = now;
    return NNL_OK;
}

nnl_status nnl_folder_claim(nnl_folder *folder, const char *name, nnl_error *err) {
    claim *added = NNL_PUSH(folder->arena, claim, folder->claims, folder->n_claims);
    added->name = nnl_format(folder->arena, "%s", name);
    return check_replaceable(folder, added, err);
}

static nnl_status open_claim(const nnl_folder *self, claim *wanted, FILE **file, nnl_error *err) {
    *file = wanted->file = fopen(staged_path(self, wanted->name), "wxe");
    return *file ? NNL_OK : NNL_FAIL_IO(err, final_path(self, wanted->name), "write");
}

nnl_status nnl_folder_create(nnl_folder *folder, const char *name, FILE **file, nnl_error *err) {
    size_t index = nnl_find_name(NNL_NAMES(folder->claims, folder->n_claims), name);
    if (index == NNL_NONE) {
        index = folder->n_claims;
        NNL_TRY(nnl_folder_claim(folder, name, err));
    }
    return open_claim(folder, &folder->claims[index], file, err);
}

nnl_status nnl_folder_write(nnl_folder *folder, const char *name, const char *text,
                            nnl_error *err) {
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(folder, name, &file, err));
    nnl_write(file, "%s\n", text);
    return NNL_OK;
}

nnl_status nnl_folder_create_scratch(nnl_folder *folder, const char *name, FILE **file,
                                     nnl_error *err) {
    claim *added = NNL_PUSH(folder->arena, claim, folder->claims, folder->n_claims);
    *added = (claim){nnl_format(folder->arena, "%s", name), .is_scratch = true};
    return open_claim(folder, added, file, err);
}

void nnl_folder_keep_all(nnl_folder *folder) {
    folder->keeps_all = true;
}

static nnl_status finish_file(FILE *file, const char *path, nnl_error *err) {
    const bool had_error = ferror(file);
    errno = had_error ? ENOSPC : 0; /* unless closing finds the real cause again */
    return fclose(file) == 0 && !had_error ? NNL_OK : NNL_FAIL_IO(err, path, "write");
}

nnl_status nnl_folder_flush(nnl_folder *folder, nnl_error *err) {
    for (size_t i = 0; i < folder->n_claims; i++) {
        FILE *file = folder->claims[i].file;
        folder->claims[i].file = nullptr;
        if (file) {
            NNL_TRY(finish_file(file, final_path(folder, folder->claims[i].name), err));
        }
    }
    return NNL_OK;
}

static nnl_status move_into_place(const nnl_folder *self, const char *name, nnl_error *err) {
    const char *path = final_path(self, name);
    return rename(staged_path(self, name), path) == 0 ? NNL_OK : NNL_FAIL_IO(err, path, "write");
}

static nnl_status write_manifest(const nnl_folder *self, const nnl_manifest *parts, size_t n_parts,
                                 nnl_error *err) {
    const char *path = final_path(self, NNL_MANIFEST_NAME);
    FILE *file = fopen(staged_path(self, NNL_MANIFEST_NAME), "wxe");
    if (!file) {
        return NNL_FAIL_IO(err, path, "write");
    }
    nnl_manifest_write(file, parts, n_parts);
    NNL_TRY(finish_file(file, path, err));
    return move_into_place(self, NNL_MANIFEST_NAME, err);
}

nnl_status nnl_folder_commit(nnl_folder *folder, nnl_error *err) {
    NNL_TRY(nnl_folder_flush(folder, err));
    nnl_manifest fresh = {0};
    for (size_t i = 0; i < folder->n_claims; i++) {
        nnl_written_file file = {.name = folder->claims[i].name};
        if (!folder->claims[i].is_scratch &&
            nnl_checksum(staged_path(folder, file.name), &file.checksum)) {
            NNL_TRY(check_replaceable(folder, &folder->claims[i], err));
            *NNL_PUSH(folder->arena, nnl_written_file, fresh.files, fresh.count) = file;
        }
    }
    /* Listing both versions first means that a kill at any point leaves every file accounted for.
     */
    NNL_TRY(write_manifest(folder, (nnl_manifest[]){folder->old, fresh}, 2, err));
    for (size_t i = 0; i < fresh.count; i++) {
        NNL_TRY(move_into_place(folder, fresh.files[i].name, err));
    }
    for (size_t i = 0; i < folder->old.count; i++) {
        const char *name = folder->old.files[i].name;
        const char *path = final_path(folder, name);
        if (nnl_find_name(NNL_NAMES(fresh.files, fresh.count), name) != NNL_NONE ||
            !nnl_manifest_owns(&folder->old, name, path)) {
            continue;
        }
        if (folder->keeps_all || strcmp(name, NNL_TUNED_SCENARIO) == 0) {
            nnl_written_file *kept =
                NNL_PUSH(folder->arena, nnl_written_file, fresh.files, fresh.count);
            kept->name = name;
            nnl_checksum(path, &kept->checksum);
        } else {
            unlink(path);
        }
    }
    return folder->old.count > 0 ? write_manifest(folder, &fresh, 1, err) : NNL_OK;
}
