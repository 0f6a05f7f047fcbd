#include "sim/signals/expression.h"

#include "core/expr/edges.h"
#include "core/expr/parse.h"

enum { RANGE_PROBES = 500 };

/* A cursor's work is the program's registers, and then the edges' work. */
typedef struct {
    nnl_program program; /* from t and t_switch */
    nnl_edges edges;
} expression;

static void enter(const void *settings, nnl_cursor *cursor, double t) {
    const expression *self = settings;
    nnl_program_setup(&self->program, cursor->work);
    const double edge =
        nnl_edges_next(&self->edges, t, nullptr, 0, cursor->work + self->program.n_registers);
    cursor->until = nnl_max(edge, nextafter(t, INFINITY));
}

static double value(const void *settings, const nnl_cursor *cursor, double t, double t_switch) {
    const expression *self = settings;
    double result = 0;
    cursor->work[0] = t;
    cursor->work[1] = t_switch;
    nnl_program_run(&self->program, cursor->work, &result);
    return result;
}

/* From the first row, and rows spread by the golden ratio, which no period can hide from. */
static nnl_status probe_range(const nnl_signal_task *task, nnl_signal_part *part, nnl_error *err) {
    const nnl_clock *clock = task->use.clock;
    nnl_cursor cursor = {.work = NNL_NEW(task->arena, double, part->work_size)};
    enter(part->settings, &cursor, 0);
    double values[RANGE_PROBES];
    for (size_t i = 0; i < RANGE_PROBES; i++) {
        const double place = i == 1 ? 1 : fmod((double)i * 0.6180339887498949, 1);
        const double t = nnl_clock_time(clock, (size_t)lround(place * (double)clock->last));
        values[i] = value(part->settings, &cursor, t, t);
        if (!isfinite(values[i])) {
            return NNL_FAIL(err, task->node->at,
                            "the signal is not a finite number at t = %g; guard it with if(...)",
                            t);
        }
    }
    part->range = nnl_range_of(values, RANGE_PROBES);
    return NNL_OK;
}

nnl_status nnl_signal_read_expression(const nnl_signal_task *task, nnl_error *err) {
    static const char *const names[] = {"t"};
    nnl_graph *graph = nnl_graph_new(task->arena);
    nnl_expr times[2];
    times[0] = nnl_variable(graph);
    times[1] = nnl_variable(graph);
    nnl_expr root = NNL_ZERO;
    NNL_TRY(nnl_parse_over(task->node, graph, NNL_NAMES(names, 1), times, &root, err));
    if (nnl_is_constant(graph, root) && isfinite(graph->terms[root].value)) {
        nnl_signal_add_constant(task->signal, graph->terms[root].value, task->arena);
        return NNL_OK;
    }
    expression *self = NNL_NEW(task->arena, expression, 1);
    const nnl_exprs roots = {&root, 1};
    if (!task->use.is_sampled) {
        self->edges = nnl_edges_find(graph, roots, times[0], times[1], (nnl_exprs){0});
    }
    self->program = nnl_compile(graph, (nnl_exprs){times, 2}, (nnl_exprs){0}, roots);
    nnl_signal_part part = {
        .enter = enter,
        .value = value,
        .settings = self,
        .work_size = self->program.n_registers + nnl_edges_work_size(&self->edges),
    };
    NNL_TRY(probe_range(task, &part, err));
    nnl_signal_add(task->signal, part, task->arena);
    return NNL_OK;
}
