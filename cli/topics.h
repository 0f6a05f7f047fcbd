/* Everything that `list` names and `describe` explains, straight from the parameter tables. */
#ifndef NNL_CLI_TOPICS_H
#define NNL_CLI_TOPICS_H

#include "core/config/param.h"

typedef struct {
    const char *heading; /* "Plants" */
    const nnl_registry *registry;
    size_t study_tables; /* the first so many sections make up the top level of a study */
} topic_group;

enum { N_TOPIC_GROUPS = 9 };

extern const topic_group topic_groups[N_TOPIC_GROUPS];

#endif
