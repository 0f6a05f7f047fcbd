#include "nn/dynamic/narx/model.h"

const nnl_dynamic_type nnl_dynamic_narma_l2 = {.info = {"narma_l2", "NARMA-L2", NULL, 0}};
