#include "sim/report/plots.h"

#include "core/expr/scan.h"
#include "core/text.h"

enum { MOST_FIGURES = 100, MOST_SIGNALS = 12, LONGEST_NAME = 100 };

typedef struct {
    const nnl_node *formats, *width, *figures;
} block_keys;

const nnl_param nnl_plots_params[] = {
    NNL_NODE(block_keys, formats, 0, "Any of png, pdf and tikz, besides svg"),
    NNL_NODE(block_keys, width, 0,
             "screen, column (88 mm), page (180 mm), or a number of mm; default: screen"),
    NNL_NODE(block_keys, figures, 0,
             "More figures of a run by name, as in {zoom: {signals: [y, u], time: [20, 30]}}"),
    {0},
};

typedef struct {
    const char *title, *x;
    const nnl_node *signals, *controllers, *time, *ranges;
} figure_keys;

const nnl_param nnl_plot_params[] = {
    NNL_NODE(figure_keys, signals, NNL_REQUIRED, "Columns of the traces, with a panel for each"),
    NNL_TEXT(figure_keys, x, 0, "A signal in place of time, for a phase portrait"),
    NNL_NODE(figure_keys, controllers, 0, "Those to show; default: all"),
    NNL_NODE(figure_keys, time, 0, "The part of the run to show, as in [20, 30]"),
    NNL_NODE(figure_keys, ranges, 0, "Of the axes by signal, as in {y: [0, 2]}"),
    NNL_TEXT(figure_keys, title, 0, "Above the figure"),
    {0},
};

static nnl_status read_width(const nnl_node *node, double *millimetres, nnl_arena *arena,
                             nnl_error *err) {
    static const struct {
        const char *name;
        double millimetres;
    } widths[] = {{"screen", 0}, {"column", 88}, {"page", 180}};
    const nnl_names names = NNL_NAMES(widths, NNL_COUNT(widths));
    if (node->kind != NNL_SCALAR || !nnl_is_name(node->text)) {
        return nnl_read_real(node, "width in mm", (nnl_range){60, 600}, millimetres, arena, err);
    }
    const size_t found = nnl_find_word(names, node->text);
    *millimetres = found != NNL_NONE ? widths[found].millimetres : 0;
    return found != NNL_NONE ? NNL_OK : NNL_FAIL_UNKNOWN(err, node->at, "width", node->text, names);
}

static nnl_status read_formats(const nnl_node *node, unsigned *formats, nnl_error *err) {
    const nnl_names names = NNL_NAMES(nnl_figure_format_names, NNL_FIGURE_FORMATS);
    *formats = 1U << NNL_SVG;
    for (size_t i = 0; i < nnl_node_length(node); i++) {
        const char *text = nullptr;
        NNL_TRY(nnl_read_text(nnl_node_item(node, i), "a format", &text, err));
        const size_t found = nnl_find_word(names, text);
        if (found == NNL_NONE) {
            return NNL_FAIL_UNKNOWN(err, nnl_node_item(node, i)->at, "format", text, names);
        }
        *formats |= 1U << found;
    }
    return NNL_OK;
}

static nnl_status read_ranges(const nnl_node *node, nnl_names signals, nnl_plot *plot,
                              nnl_arena *arena, nnl_error *err) {
    const nnl_node **each = nullptr;
    if (node && node->kind != NNL_MAP) {
        return NNL_FAIL(err, node->at, "ranges takes them by signal, as in {%s: [0, 2]}",
                        nnl_name_at(signals, plot->signals[0]));
    }
    NNL_TRY(nnl_read_each(node, "ranges", signals, &each, arena, err));
    plot->ranges = NNL_NEW(arena, nnl_range, signals.count);
    for (size_t i = 0; i < signals.count; i++) {
        plot->ranges[i] = NNL_NO_RANGE;
        NNL_TRY(each[i] ? nnl_read_interval(each[i], "a range", &plot->ranges[i], arena, err)
                        : NNL_OK);
    }
    return NNL_OK;
}

static nnl_status read_figure(const nnl_entry *entry, const nnl_traces *traces, nnl_plot *plot,
                              nnl_arena *arena, nnl_error *err) {
    const nnl_names signals = NNL_NAMES(traces->signals, traces->n_signals);
    figure_keys given;
    if (!nnl_is_name(entry->key) || strlen(entry->key) > LONGEST_NAME ||
        strcmp(entry->key, NNL_ANIMATION) == 0) {
        return NNL_FAIL(err, entry->at,
                        "'%.120s' cannot name a figure, as it also names a file; use up to %d "
                        "letters, digits and _",
                        entry->key, LONGEST_NAME);
    }
    NNL_TRY(nnl_params_read(entry->value, "figure", nnl_plot_params, &given, arena, err));
    *plot =
        (nnl_plot){entry->key, given.title, given.x ? nnl_find_name(signals, given.x) : NNL_NONE,
                   .time = NNL_ANY_OR_INFINITE};
    if (given.x && plot->x == NNL_NONE && strcmp(given.x, "t") != 0) {
        return NNL_FAIL_UNKNOWN(err, nnl_node_where(entry->value, "x"), "signal", given.x, signals);
    }
    NNL_TRY(nnl_read_selection(given.signals, "signals", signals, &plot->signals, &plot->n_signals,
                               arena, err));
    if (plot->n_signals == 0 || plot->n_signals > MOST_SIGNALS) {
        return NNL_FAIL(err, given.signals->at, "a figure takes from 1 to %d signals",
                        MOST_SIGNALS);
    }
    NNL_TRY(nnl_read_selection(given.controllers, "controllers",
                               NNL_NAMES(traces->runs, traces->n_runs), &plot->runs, &plot->n_runs,
                               arena, err));
    NNL_TRY(given.time ? nnl_read_interval(given.time, "time", &plot->time, arena, err) : NNL_OK);
    return read_ranges(given.ranges, signals, plot, arena, err);
}

nnl_status nnl_plots_read(const nnl_node *root, const nnl_traces *traces, nnl_plots *plots,
                          nnl_arena *arena, nnl_error *err) {
    block_keys given;
    *plots = (nnl_plots){0};
    NNL_TRY(nnl_params_read(nnl_node_get(root, "plots"), "plots", nnl_plots_params, &given, arena,
                            err));
    NNL_TRY(read_formats(given.formats, &plots->canvas.formats, err));
    NNL_TRY(given.width ? read_width(given.width, &plots->canvas.millimetres, arena, err) : NNL_OK);
    if (given.figures && (given.figures->kind != NNL_MAP || given.figures->count > MOST_FIGURES ||
                          !nnl_node_get(root, "controllers"))) {
        return NNL_FAIL(
            err, given.figures->at,
            "figures takes up to %d of a scenario's run by name, as in {zoom: {signals: y}}",
            MOST_FIGURES);
    }
    for (size_t i = 0; given.figures && traces->n_runs > 0 && i < given.figures->count; i++) {
        const nnl_entry *entry = &given.figures->entries[i];
        if (!nnl_node_is_null(entry->value)) {
            NNL_TRY(read_figure(entry, traces,
                                NNL_PUSH(arena, nnl_plot, plots->figures, plots->n_figures), arena,
                                err));
        }
    }
    return NNL_OK;
}
