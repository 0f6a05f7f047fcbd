#include "sim/train/parts.h"
nnl_status nnl_train_draw_curves(nnl_train_study *study, nnl_error *err) {
    (void)study;
    (void)err;
    return NNL_OK;
}
nnl_status nnl_train_draw_model(nnl_train_study *study, const nnl_model *model, nnl_error *err) {
    (void)study;
    (void)err;
    (void)model;
    return NNL_OK;
}
