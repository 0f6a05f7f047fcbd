#include "controllers/step/open_loop.h"
#include "controllers/controller.h"
#include "core/text.h"

static nnl_status design(const void *settings, const nnl_design *task, nnl_error *err) {
    (void)settings, (void)err;
    const nnl_layout *layout = task->layout;
    bool *follows = NNL_NEW(task->arena, bool, layout->n_inputs);
    for (size_t i = 0; i < layout->n_inputs; i++) {
        follows[i] = i < layout->n_outputs && task->rig->references[i].is_given;
        if (!follows[i]) {
            nnl_design_note(task, nnl_format(task->arena, "%s stays at the operating point",
                                             layout->inputs[i].name));
        }
    }
    const nnl_open_loop law = {layout->n_inputs, follows, task->rig->plant->operating_point.inputs};
    task->made->law = &nnl_open_loop_law;
    task->made->constants = NNL_COPY(task->arena, nnl_open_loop, &law, 1);
    task->made->takes_reference = true;
    return NNL_OK;
}

const nnl_controller_type nnl_controller_open_loop = {
    .info = {.name = "open_loop", .summary = "No feedback: the input is the reference"},
    .design = design,
};
