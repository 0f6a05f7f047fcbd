/* ANFIS (Jang 1993) as the plant's inverse. Hybrid learning on an experiment places the memberships
 * and the consequents; on line, the consequents go on learning. */
#include "controllers/inverse/inverse.h"
#include "core/config/yaml.h"
#include "core/text.h"
#include "nn/model/fit.h"
#include <string.h>

enum { MOST_MEMBERSHIPS = 5 };

static constexpr double LOCALITY = 0.3; /* trained rules are trusted more than their common part */

typedef struct {
    size_t memberships, epochs, horizon;
} settings;

static const nnl_param params[] = {
    NNL_WHOLE(settings, memberships, 3, 2, MOST_MEMBERSHIPS,
              "For the output, and for its target; a rule for each pair"),
    NNL_WHOLE(settings, epochs, 30, 1, 10000, "Of hybrid learning"),
    NNL_WHOLE(settings, horizon, NNL_AUTO, 1, 10000,
              "Samples after the dead time in which to reach the set point; default: by rehearsal"),
    {0},
};

/* The rules' consequents, some of the way from the linear inverse to those that ANFIS found. */
typedef struct {
    const double *linear, *trained;
    double *consequents;
    size_t n_terms, count;
    double trust;
} blend;

static void mix(void *context) {
    const blend *self = context;
    for (size_t i = 0; i < self->count; i++) {
        self->consequents[i] =
            (self->trust * self->trained[i] + (1 - self->trust) * self->linear[i % self->n_terms]) /
            LOCALITY;
    }
}

static nnl_status train(const settings *given, const nnl_inverse_design *self, double *memberships,
                        blend *rules, nnl_error *err) {
    const nnl_design *task = self->task;
    nnl_arena *arena = task->arena;
    const nnl_dataset lessons = nnl_inverse_lessons(self, arena);
    const char **names = NNL_NEW(arena, const char *, lessons.n_inputs);
    const char *counts = nullptr;
    for (size_t i = 0; i < lessons.n_inputs; i++) {
        names[i] = nnl_format(arena, "z%zu", i + 1);
        counts =
            nnl_join(arena, counts, ", ",
                     nnl_format(arena, "%zu", i < NNL_INVERSE_PREMISES ? given->memberships : 1));
    }
    const char *network = nnl_format(arena, "{type: anfis, memberships: [%s]}", counts);
    const nnl_samples samples = {
        .data = lessons, .input_names = names, .target_names = &task->layout->inputs[0].name};
    nnl_fit_settings fitting = nnl_fit_defaults(arena);
    nnl_rng rng = nnl_design_rng(task);
    nnl_fit fit;
    fitting.epochs = given->epochs;
    fitting.scaling = NNL_SCALING_NONE;
    fitting.threads = 1;
    fitting.seed = (size_t)(nnl_rng_next(&rng) >> 32U);
    NNL_TRY(nnl_yaml_parse(network, strlen(network), NNL_IN_FILE(task->node->at.file),
                           &fitting.network, arena, err));
    NNL_TRY(nnl_fit_run(&fitting, &samples, &fit, arena, err));
    const nnl_network *net = &fit.model.network;
    const nnl_fuzzy *fuzzy = net->shape;
    nnl_put(memberships, net->weights + nnl_fuzzy_membership(fuzzy, 0),
            NNL_INVERSE_PREMISES * given->memberships * nnl_fuzzy_stride(fuzzy));
    rules->trained = net->weights;
    nnl_audition_turn(&self->audition, (nnl_dial){&rules->trust, {0.03, 1}, 1.8, mix, rules});
    if (rules->trust < 1) {
        nnl_design_note(
            task,
            nnl_format(arena,
                       "the rules keep %.0f%% of what sets them apart from the linear inverse",
                       100 * rules->trust));
    }
    return NNL_OK;
}

/* By its rank among the premise's memberships, with its centre and half width. */
static const char *membership_text(const nnl_inverse *law, size_t premise, size_t index,
                                   nnl_arena *arena) {
    static const char *const words[][MOST_MEMBERSHIPS] = {
        {"low", "high"},
        {"low", "medium", "high"},
        {"very low", "low", "high", "very high"},
        {"very low", "low", "medium", "high", "very high"},
    };
    const size_t *firsts = law->rules.firsts + premise;
    const double *own = law->memberships + nnl_fuzzy_membership(&law->rules, index);
    size_t rank = 0;
    for (size_t other = firsts[0]; other < firsts[1]; other++) {
        rank += law->memberships[nnl_fuzzy_membership(&law->rules, other) + NNL_FUZZY_CENTRE] <
                own[NNL_FUZZY_CENTRE];
    }
    return nnl_format(arena, "%s (%.4g +- %.3g)", words[firsts[1] - firsts[0] - 2][rank],
                      nnl_channel_unscale(&law->output, own[NNL_FUZZY_CENTRE]),
                      fabs(own[NNL_FUZZY_WIDTH]) * law->output.spread);
}

/* In the plant's units. The later moves are 0 under control, and so are left out. */
static const char *consequent_text(const nnl_inverse_design *self, const double *weights) {
    const nnl_inverse *law = self->law;
    const nnl_inverse_shape *shape = &law->shape;
    nnl_arena *arena = self->task->arena;
    const char *y = nnl_layout_output(self->task->layout, 0)->name;
    const char *u = self->task->layout->inputs[0].name;
    const char *text = "";
    double constant =
        nnl_channel_unscale(&law->input, LOCALITY * weights[nnl_inverse_terms(shape) - 1]);
    for (size_t i = 0; i < 1 + shape->na + shape->nb; i++) {
        const bool is_input = i > shape->na;
        const nnl_channel *channel = is_input ? &law->input : &law->output;
        const double factor = LOCALITY * weights[i] * law->input.spread / channel->spread;
        const char *term = i == 0   ? "target"
                           : i == 1 ? y
                           : is_input
                               ? nnl_format(arena, "%s[k-%zu]", u, (i - shape->na) * shape->stride)
                               : nnl_format(arena, "(%s[k-%zu] - %s[k-%zu])", y,
                                            (i - 2) * shape->stride, y, (i - 1) * shape->stride);
        constant -= is_input || i < 2 ? factor * channel->centre : 0;
        text = nnl_format(arena, "%s %c %.5g %s", text, factor < 0 ? '-' : '+', fabs(factor), term);
    }
    return nnl_format(arena, "%s = %.5g%s", u, constant, text);
}

static const char *rules_text(const nnl_inverse_design *self) {
    const nnl_inverse *law = self->law;
    nnl_arena *arena = self->task->arena;
    const char *text =
        nnl_format(arena, "The rules before the run. The target is the set point %zu samples on.",
                   law->shape.horizon * law->shape.stride);
    for (size_t rule = 0; rule < law->rules.n_rules; rule++) {
        const size_t *premises = law->rules.premises + NNL_INVERSE_PREMISES * rule;
        text = nnl_format(
            arena, "%s\nIf %s is %s and the target is %s, then %s", text,
            nnl_layout_output(self->task->layout, 0)->name,
            membership_text(law, 1, premises[1], arena),
            membership_text(law, 0, premises[0], arena),
            consequent_text(self, law->start + (1 + rule) * nnl_inverse_terms(&law->shape)));
    }
    return text;
}

static nnl_status design(const void *config, const nnl_design *task, nnl_error *err) {
    const settings *given = config;
    nnl_inverse_design self;
    NNL_TRY(nnl_inverse_begin(task, given->horizon ? (double)given->horizon : NAN, &self, err));
    nnl_inverse *law = self.law;
    const double *linear = law->start;
    const size_t n_terms = nnl_inverse_terms(&law->shape);
    law->locality = LOCALITY;
    self.audition.is_frozen = task->made->keys.frozen;
    double *start = nnl_inverse_set_rules(
        &self, (const size_t[]){given->memberships, given->memberships}, NNL_FUZZY_BELL);
    const size_t count = NNL_INVERSE_PREMISES * given->memberships * nnl_fuzzy_stride(&law->rules);
    double *memberships = NNL_NEW(task->arena, double, count);
    law->memberships = memberships;
    (void)nnl_design_trains(task, "consequents", start, law->rls.size);
    if (nnl_design_trains(task, "memberships", memberships, count)) {
        NNL_TRY(train(
            given, &self, memberships,
            &(blend){linear, nullptr, start + n_terms, n_terms, law->rls.size - n_terms, 1}, err));
    }
    task->made->rules = rules_text(&self);
    nnl_inverse_finish(&self);
    return NNL_OK;
}

const nnl_controller_type nnl_controller_neuro_fuzzy = {
    .info = {"neuro_fuzzy",
             "Fuzzy rules for the plant's inverse, trained as ANFIS and then on line", params,
             sizeof(settings)},
    .design = design,
};
