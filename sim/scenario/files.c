#include "sim/scenario/files.h"

#include "core/config/emit.h"
#include "core/file.h"
#include "core/step/random.h"
#include "core/text.h"
#include "sim/report/manifest.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    nnl_arena *arena;
    const char **paths;
    size_t n_paths;
} walker;

/* In a sweep, the key is a path such as controllers.mpc.model. */
static bool names_files(const char *key) {
    static const char *const keys[] = {"file", "model", "load", "log", "data", "test"};
    const char *dot = strrchr(key, '.');
    return nnl_find_word(NNL_NAMES(keys, NNL_COUNT(keys)), dot ? dot + 1 : key) != NNL_NONE;
}

static const nnl_node *anchor(walker *self, const nnl_node *node, bool is_path) {
    if (node->kind == NNL_SCALAR && is_path) {
        char *found = realpath(nnl_path_from(node->at, node->text, self->arena), nullptr);
        struct stat info;
        if (found && stat(nnl_own(self->arena, found, free), &info) == 0 && S_ISREG(info.st_mode)) {
            *NNL_PUSH(self->arena, const char *, self->paths, self->n_paths) = found;
            return nnl_node_scalar(found, node->at, self->arena);
        }
    }
    if (node->count == 0) {
        return node;
    }
    nnl_node *copy = NNL_COPY(self->arena, nnl_node, node, 1);
    copy->entries = NNL_COPY(self->arena, nnl_entry, node->entries, node->count);
    for (nnl_entry *entry = copy->entries; entry < copy->entries + copy->count; entry++) {
        const bool inherits = !entry->key || nnl_same_word(entry->key, "choice");
        entry->value = anchor(self, entry->value, inherits ? is_path : names_files(entry->key));
    }
    return copy;
}

const nnl_node *nnl_scenario_anchored(const nnl_node *root, nnl_arena *arena) {
    return anchor(&(walker){.arena = arena}, root, false);
}

uint64_t nnl_scenario_fingerprint(const nnl_node *root, nnl_arena *arena) {
    walker self = {.arena = arena};
    nnl_rng sum = nnl_rng_branch_by_text((nnl_rng){}, nnl_yaml_text(root, false, arena));
    anchor(&self, root, false);
    for (size_t i = 0; i < self.n_paths; i++) {
        uint64_t checksum = 0;
        sum = nnl_rng_branch(sum, nnl_checksum(self.paths[i], &checksum) ? checksum : 0);
    }
    return sum.state;
}
