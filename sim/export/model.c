#include "nn/model/model.h"
#include "core/step/random.h"
#include "nn/dynamic/file.h"
#include "sim/export/listings/listings.h"
#include "sim/export/product.h"
#include "sim/identify/registry.h"

enum { ROWS = 400, HOLD = 5 }; /* of the replay, and of each level of a dynamic model's inputs */

static nnl_ports ports_of(const char *role, const char *const *names, const char *const *units,
                          size_t count, const nnl_scaling *scaling, nnl_arena *arena) {
    nnl_ports ports = {role, "", scaling ? NNL_PORTS_IN : NNL_PORTS_OUT,
                       NNL_NEW(arena, nnl_port, count), count};
    for (size_t i = 0; i < count; i++) {
        ports.items[i] =
            (nnl_port){names[i], units ? units[i] : nullptr, scaling ? scaling->centres[i] : 0};
    }
    return ports;
}

/* Levels drawn over the training range, by rows. A dynamic model starts under its mean inputs. */
static double *draw_inputs(const nnl_scaling *inputs, size_t rows, size_t hold, nnl_arena *arena) {
    const size_t m = inputs->count;
    double *values = NNL_NEW(arena, double, rows *m);
    nnl_rng rng = {1};
    for (size_t i = 0; i < rows * m; i++) {
        values[i] = hold > 1 && i < m ? inputs->centres[i]
                    : i / m % hold != 0
                        ? values[i - m]
                        : nnl_rng_uniform(&rng, inputs->lows[i % m], inputs->highs[i % m]);
    }
    return values;
}

static size_t rows_for(size_t columns) {
    return columns * ROWS < NNL_MOST_RECORDED ? ROWS : NNL_MOST_RECORDED / columns + 1;
}

static nnl_status publish(nnl_product *product, const nnl_stand_in *stand_in, const double *inputs,
                          const double *outputs, nnl_findings *findings, nnl_error *err) {
    const size_t rows = rows_for(stand_in->inputs.count + stand_in->n_outputs);
    product->n_reals = nnl_stand_in_reals(stand_in);
    nnl_product_fill_count(product, "IS_DYNAMIC", stand_in->recursion->observe != nullptr);
    nnl_product_fill_count(product, "ROWS", rows);
    nnl_product_record(product, "INPUTS", inputs, rows * stand_in->inputs.count);
    nnl_product_record(product, "EXPECTED", outputs, rows * stand_in->n_outputs);
    nnl_product_fill(
        product, "ROOT",
        nnl_scribe_structs(&product->constants, "stand_in", &nnl_stand_in_listing, stand_in, 1));
    return nnl_product_publish(product, findings, err);
}

static nnl_status export_network(nnl_product *product, const nnl_model *model,
                                 nnl_findings *findings, nnl_error *err) {
    nnl_arena *arena = product->arena;
    const nnl_network *net = &model->network;
    const nnl_trained trained = nnl_network_trained(net);
    nnl_stand_in stand_in = {.model = &trained,
                             .inputs = nnl_scaler_of(&model->inputs),
                             .outputs = nnl_scaler_of(&model->outputs),
                             .n_outputs = net->n_outputs};
    nnl_stand_in_equip(&stand_in, nnl_network_recursion.step);
    product->description =
        nnl_format(arena, "The network (%s, %zu weights) of %s%s", net->type->info.name,
                   net->n_weights, product->options->source,
                   model->class_column ? "; its largest output names the class" : "");
    product->sample_time = NAN;
    product->ports[0] =
        ports_of("INPUT", model->input_names, nullptr, net->n_inputs, &model->inputs, arena);
    product->ports[1] =
        ports_of("OUTPUT", model->output_names, nullptr, net->n_outputs, nullptr, arena);

    const size_t rows = rows_for(net->n_inputs + net->n_outputs);
    const double *inputs = draw_inputs(&model->inputs, rows, 1, arena);
    double *outputs = NNL_NEW(arena, double, rows * net->n_outputs);
    double *work = nnl_model_work(model, arena);
    for (size_t row = 0; row < rows; row++) {
        nnl_model_evaluate(model, inputs + row * net->n_inputs, outputs + row * net->n_outputs,
                           work);
    }
    return publish(product, &stand_in, inputs, outputs, findings, err);
}

/* As `predict` does it without a warm-up. */
static double *run_freely(const nnl_dynamic *model, const double *inputs, size_t rows,
                          nnl_arena *arena) {
    const size_t m = model->n_inputs;
    const size_t p = model->n_outputs;
    const nnl_dataset records = nnl_dataset_new(rows, m, p, arena);
    const nnl_dataset results = nnl_dataset_new(rows, p, 0, arena);
    double *outputs = NNL_NEW(arena, double, rows *p);
    for (size_t i = 0; i < rows * m; i++) {
        records.inputs[i % m][i / m] = inputs[i];
    }
    nnl_scaling_apply_columns(&model->inputs, records.inputs, rows, arena);
    nnl_dynamic_free_run(model, &records, records.stretches[0], results.inputs,
                         nnl_dynamic_work(model, arena));
    for (size_t row = 0; row < rows; row++) {
        nnl_dataset_input_row(&results, row, outputs + row * p);
        nnl_scaling_undo(&model->outputs, outputs + row * p, arena);
    }
    return outputs;
}

static nnl_status export_dynamic(nnl_product *product, const nnl_dynamic *model,
                                 nnl_findings *findings, nnl_error *err) {
    nnl_arena *arena = product->arena;
    nnl_stand_in stand_in = {.model = model->self,
                             .inputs = nnl_scaler_of(&model->inputs),
                             .outputs = nnl_scaler_of(&model->outputs),
                             .n_outputs = model->n_outputs,
                             .n_states = model->n_states,
                             .settling = model->warmup + model->n_states};
    if (!nnl_stand_in_equip(&stand_in, model->type->step)) {
        return NNL_FAIL(
            err, NNL_IN_FILE(product->options->source),
            "a grey box needs GSL's solvers, which an export does not have; put its estimates into "
            "your own equations, or identify the same data with --model neural");
    }
    product->description =
        nnl_format(arena, "The model (%s: %s) of %s", model->type->info.name,
                   model->type->describe(model, arena), product->options->source);
    product->sample_time = model->sample_time;
    product->ports[0] = ports_of("INPUT", model->input_names, model->input_units, model->n_inputs,
                                 &model->inputs, arena);
    product->ports[1] = ports_of("OUTPUT", model->output_names, model->output_units,
                                 model->n_outputs, nullptr, arena);
    const size_t rows = rows_for(model->n_inputs + model->n_outputs);
    const double *inputs = draw_inputs(&model->inputs, rows, HOLD, arena);
    return publish(product, &stand_in, inputs, run_freely(model, inputs, rows, arena), findings,
                   err);
}

nnl_status nnl_export_model(const nnl_export_options *options, nnl_findings *findings,
                            nnl_error *err) {
    const nnl_loader loader = {NNL_IN_FILE(options->source), findings->arena, err};
    nnl_product product = nnl_product_new("model", options, findings->arena);
    nnl_model_kind kind = NNL_STATIC_MODEL;
    json_t *json = nullptr;
    NNL_TRY(nnl_load_file(&loader, &json, &kind));
    if (kind == NNL_STATIC_MODEL) {
        nnl_model model;
        NNL_TRY(nnl_model_restore(&loader, json, &model));
        return export_network(&product, &model, findings, err);
    }
    nnl_dynamic model;
    NNL_TRY(nnl_dynamic_restore(&loader, json, &nnl_model_registry, &model));
    return export_dynamic(&product, &model, findings, err);
}
