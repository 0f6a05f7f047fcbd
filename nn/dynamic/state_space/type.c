#include "nn/dynamic/dynamic.h"

const nnl_dynamic_type nnl_dynamic_state_space = {.info = {"state_space", "Linear", NULL, 0}};
