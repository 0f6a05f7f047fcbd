/* A JSON Schema (draft 7) of scenarios and studies, for editors. */
#ifndef NNL_CLI_SCHEMA_H
#define NNL_CLI_SCHEMA_H

#include "core/arena.h"

const char *schema_text(nnl_arena *arena);

#endif
