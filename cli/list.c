#include "cli/command.h"
#include "cli/topics.h"
#include "core/text.h"

static nnl_status run(invocation *call, nnl_error *err) {
    (void)call, (void)err;
    for (size_t i = 0; i < N_TOPIC_GROUPS; i++) {
        const nnl_registry *registry = topic_groups[i].registry;
        nnl_write(stdout, "%s\n", topic_groups[i].heading);
        for (size_t j = 0; j < registry->count; j++) {
            nnl_write(stdout, "  %-18s %s\n", registry->types[j]->name,
                      registry->types[j]->summary);
        }
        nnl_write(stdout, "\n");
    }
    nnl_write(stdout, "'nnloop describe NAME' gives the keys of each.\n");
    return NNL_OK;
}

const command list_command = {
    .name = "list",
    .summary = "Lists the sections, plants, controllers, signals, networks, trainers and models",
    .run = run,
};
