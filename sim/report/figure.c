#include "sim/report/figure.h"

#include "core/text.h"

enum {
    WIDTH = 900,
    PANEL_HEIGHT = 190,
    LONE_PANEL_HEIGHT = 280,
    TALL_PANEL_HEIGHT = 480,
    FOOT = 68,
    KEY_ROW = 20
};
enum { MOST_MARKS = 50, KEY_CHARACTERS = 105, SAMPLE_CHARACTERS = 9 };

/* Okabe and Ito's colours, which colour-blind readers can tell apart. */
static const char *const colours[] = {"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                      "#E69F00", "#56B4E9", "#7F7F00"};

nnl_figure *nnl_figures_add(nnl_figures *figures, const char *stem, const char *caption,
                            const char *x_label, nnl_arena *arena) {
    nnl_figure *figure = NNL_PUSH(arena, nnl_figure, figures->items, figures->count);
    *figure =
        (nnl_figure){.stem = stem, .caption = caption, .x_label = x_label, .x_range = NNL_NO_RANGE};
    return figure;
}

nnl_panel *nnl_figure_panel(nnl_figure *figure, const char *name, const char *unit,
                            nnl_arena *arena) {
    nnl_panel *panel = NNL_PUSH(arena, nnl_panel, figure->panels, figure->n_panels);
    *panel = (nnl_panel){.name = name, .unit = unit, .range = NNL_NO_RANGE, .bounds = NNL_NO_RANGE};
    return panel;
}

void nnl_panel_fit(nnl_panel *panel, nnl_range range) {
    panel->is_logarithmic = nnl_scale_for(range).is_logarithmic;
    panel->range = panel->is_logarithmic ? NNL_NO_RANGE : range;
}

nnl_status nnl_panel_curve(nnl_panel *panel, const char *stem, nnl_curve curve, nnl_folder *folder,
                           FILE **file, nnl_arena *arena, nnl_error *err) {
    curve.file = nnl_format(arena, "%s.dat", stem);
    curve.x_column = 1;
    curve.y_column = 2;
    *NNL_PUSH(arena, nnl_curve, panel->curves, panel->n_curves) = curve;
    return nnl_folder_create(folder, curve.file, file, err);
}

/* gnuplot runs backquotes even inside double quotes, so only harmless bytes are written as they
 * are. A digit is not harmless straight after an escape, of which it would become a part. */
static void write_quoted(FILE *file, const char *text) {
    nnl_write(file, "\"");
    for (bool after_escape = false; *text; text++) {
        const bool is_plain = nnl_is_letter(*text) || *text == ' ' || *text == '.' ||
                              *text == '_' || *text == '/' || *text == '(' || *text == ')' ||
                              (nnl_is_digit(*text) && !after_escape);
        nnl_write(file, is_plain ? "%c" : "\\%03o", (unsigned char)*text);
        after_escape = !is_plain;
    }
    nnl_write(file, "\"");
}

static void write_range(FILE *file, char axis, nnl_range range, double margin) {
    const double span = range.high - range.low;
    if (!isfinite(span) || span < 0) {
        nnl_write(file, "set %crange [*:*]\n", axis);
        return;
    }
    const double size = fmax(fabs(range.low), fabs(range.high));
    const double room = span > 1e-7 * size ? margin * span : size > 0 ? 0.01 * size : 1;
    nnl_write(file, "set %crange [%.10g:%.10g]\n", axis, range.low - room, range.high + room);
}

/* Powers of ten would leave a short range without numbers. */
static void write_spacing(FILE *file, char axis, bool is_logarithmic, nnl_range range) {
    static const double ticks[] = {1, 1.5, 2, 3, 5, 7};
    const double ratio = range.low < range.high ? range.high / range.low : INFINITY;
    if (!is_logarithmic || ratio < 3) {
        return;
    }
    nnl_write(file, "set logscale %c\n", axis);
    for (size_t i = 0; ratio < 30 && i < 3 * NNL_COUNT(ticks); i++) {
        const size_t decade = i / NNL_COUNT(ticks);
        nnl_write(file, "set %ctics add (%.6g)\n", axis,
                  ticks[i % NNL_COUNT(ticks)] * pow(10, floor(log10(range.low)) + (double)decade));
    }
}

/* A name that starts with < or | would be a command. */
static void write_path(FILE *file, const char *name, nnl_arena *arena) {
    write_quoted(file, nnl_format(arena, "./%s", name));
}

static bool is_in_perspective(const nnl_figure *figure) {
    return figure->surface.file && figure->surface.view == NNL_PERSPECTIVE;
}

static void write_curve(FILE *file, const nnl_figure *figure, const nnl_curve *curve, bool has_key,
                        nnl_arena *arena) {
    static const char *const styles[] = {
        [NNL_LINE] = "lines lw 1.6",
        [NNL_FINE] = "lines lw 1.1",
        [NNL_STAIRS] = "steps lw 1.3",
        [NNL_DOTS] = "points pt 7 ps 0.45",
        [NNL_RINGS] = "points pt 6 ps 1.1 lw 2",
        [NNL_PATH] = "linespoints lw 1.3 pt 7 ps 0.5",
        [NNL_SHADE] = "points pt 5 ps 0.9",
        [NNL_BAND] = "filledcurves fs transparent solid 0.22 noborder",
        [NNL_GUIDE] = "steps lw 1.2 lc rgb '#909090'",
        [NNL_MEASURED] = "lines lw 3 lc rgb '#B0B0B0'",
        [NNL_TARGET] = "lines lw 1.2 dt 2 lc rgb '#000000'",
    };
    write_path(file, curve->file, arena);
    nnl_write(file, " using %zu:%zu", curve->x_column, curve->y_column);
    if (is_in_perspective(figure) || curve->stroke == NNL_BAND) {
        nnl_write(file, ":%zu", curve->y_column + 1);
    }
    nnl_write(file, " with %s", styles[curve->stroke]);
    if (curve->stroke < NNL_GUIDE) {
        nnl_write(file, " lc rgb '#%s%s'", curve->stroke == NNL_SHADE ? "D8" : "",
                  colours[curve->colour % NNL_COUNT(colours)] + 1);
    }
    if (curve->stroke < NNL_DOTS && curve->colour >= NNL_COUNT(colours)) {
        nnl_write(file, " dt %zu", 2 + curve->colour / NNL_COUNT(colours) % 4);
    }
    nnl_write(file, " title ");
    write_quoted(file, has_key && curve->title ? curve->title : "");
}

/* The colours are viridis, which keeps its order in grey and to colour-blind readers. */
static void write_cells(FILE *file, const nnl_surface *surface, nnl_arena *arena) {
    const nnl_range range = surface->scale.range;
    const double room =
        range.high - range.low > 1e-7 * fabs(range.high) ? 0 : 0.01 * fabs(range.high) + 1e-9;
    nnl_write(
        file,
        "\nset palette defined (0 '#440154', 1 '#3B528B', 2 '#21918C', 3 '#5EC962', 4 '#FDE725')\n"
        "unset grid\nset cbrange [%.10g:%.10g]\n%splot ",
        range.low - room, range.high + room,
        surface->scale.is_logarithmic ? "set logscale cb\n" : "");
    write_path(file, surface->file, arena);
    nnl_write(file,
              " using 1:($%zu == $%zu ? $2 : NaN):3:4:5:6:%zu with boxxyerror lc palette fs solid "
              "noborder notitle",
              surface->column, surface->column, surface->column);
}

/* Ends with the first item of the plot command. */
static void write_surface(FILE *file, const nnl_surface *surface, nnl_arena *arena) {
    nnl_write(file, "set %slabel ", surface->view == NNL_PERSPECTIVE ? "z" : "cb");
    write_quoted(file, surface->name);
    if (surface->view == NNL_CELLS) {
        write_cells(file, surface, arena);
        return;
    }
    if (surface->view == NNL_CONTOURS) {
        nnl_write(file, "\nset palette defined (0 '#08306B', 1 '#9ECAE1')\nset contour base\n"
                        "unset surface\nset cntrparam levels auto 30\nset table $contours\nsplot ");
        write_path(file, surface->file, arena);
        nnl_write(file, "\nunset table\nplot $contours using 1:2:3 with lines lc palette notitle");
        return;
    }
    nnl_write(file, " rotate parallel\nset palette defined (0 '#6BAED6', 1 '#F7FBFF')\n"
                    "unset colorbox\nset border 31\nset xyplane 0.05\nset view 55, 35, 1.05\n"
                    "set xtics offset 0, -0.3\nset ytics offset 1, -0.2\n"
                    "set pm3d scansautomatic border lc rgb '#4F86B0' lw 0.3\nsplot ");
    write_path(file, surface->file, arena);
    nnl_write(file, " with pm3d notitle");
}

static void write_panel(FILE *file, const nnl_figure *figure, const nnl_panel *panel, bool has_key,
                        nnl_arena *arena) {
    const double bounds[] = {panel->bounds.low, panel->bounds.high};
    for (size_t i = 0; i < 2; i++) {
        nnl_write(file, "unset object %zu\n", i + 1);
        if (isfinite(bounds[i])) {
            nnl_write(file,
                      "set object %zu polygon from graph 0, first %.10g to graph 1, first %.10g to "
                      "graph 0, first %.10g clip fs empty border lc rgb '#C00000' lw 0.6\n",
                      i + 1, bounds[i], bounds[i], bounds[i]);
        }
    }
    nnl_write(file, "set ylabel ");
    write_quoted(file, panel->unit ? nnl_format(arena, "%s (%s)", panel->name, panel->unit)
                                   : panel->name);
    nnl_write(file, "\n");
    write_spacing(file, 'y', panel->is_logarithmic, panel->range);
    write_range(file, 'y', panel->range, figure->surface.file ? 0 : 0.08);
    if (figure->surface.file) {
        write_surface(file, &figure->surface, arena);
    }
    for (size_t i = 0; i < panel->n_curves; i++) {
        nnl_write(file, i == 0 && !figure->surface.file ? "plot " : ", \\\n     ");
        write_curve(file, figure, &panel->curves[i], has_key, arena);
    }
    nnl_write(file, "\n%s", panel->is_logarithmic ? "unset logscale y\n" : "");
}

/* The first panel's titles stand above the figure, in as many rows as they need. */
static size_t key_rows(const nnl_panel *panel) {
    size_t titles = 0;
    size_t longest = 0;
    for (size_t i = 0; i < panel->n_curves; i++) {
        const size_t width = panel->curves[i].title ? nnl_text_width(panel->curves[i].title) : 0;
        titles += width > 0;
        longest = width > longest ? width : longest;
    }
    const size_t in_row = KEY_CHARACTERS / (longest + SAMPLE_CHARACTERS);
    return in_row > 0 ? (titles + in_row - 1) / in_row : titles;
}

static void write_frame(FILE *file, const nnl_figure *figure, nnl_arena *arena) {
    const double head = 14 + KEY_ROW * (double)(key_rows(&figure->panels[0]) + figure->is_tall);
    const double height = head + FOOT +
                          (figure->is_tall         ? TALL_PANEL_HEIGHT
                           : figure->n_panels == 1 ? LONE_PANEL_HEIGHT
                                                   : PANEL_HEIGHT * (double)figure->n_panels);
    nnl_write(file,
              "# Run 'gnuplot' on this file, in this folder, to draw the figure again.\n"
              "reset\nset encoding utf8\n"
              "set terminal svg size %d,%.0f dynamic noenhanced font 'sans-serif,13' "
              "background rgb 'white'\nset output ",
              WIDTH, height);
    write_path(file, nnl_format(arena, "%s.svg", figure->stem), arena);
    nnl_write(
        file,
        "\nset border 3 lc rgb '#505050'\nset tics nomirror out scale 0.5\nset xtics offset 0, "
        "0.3\n"
        "set grid lt 1 lw 0.6 lc rgb '#E4E4E4'\nset clip two\nset format y '%%g'\n"
        "set key at screen 0.54, screen %.4f center top horizontal Left reverse samplen 2.5\n",
        1 - 4 / height);
    write_spacing(file, 'x', figure->is_x_logarithmic, figure->x_range);
    write_range(file, 'x', figure->x_range, 0);
    for (size_t i = 0; i < figure->n_marks && i < MOST_MARKS; i++) {
        nnl_write(file,
                  "set arrow from first %.10g, graph 0 to first %.10g, graph 1 nohead dt 3 "
                  "lc rgb '#505050'\n",
                  figure->marks[i], figure->marks[i]);
    }
    if (is_in_perspective(figure)) {
        nnl_write(file, "set multiplot\n");
        return;
    }
    nnl_write(file, "set multiplot layout %zu,1 margins 0.11, %g, %.4f, %.4f spacing 0, %.4f\n",
              figure->n_panels, figure->surface.file ? 0.85 : 0.975, FOOT / height,
              1 - head / height, 18 / height);
}

nnl_status nnl_figure_write_script(const nnl_figure *figure, nnl_folder *folder, nnl_arena *arena,
                                   nnl_error *err) {
    FILE *file = nullptr;
    NNL_TRY(nnl_folder_create(folder, nnl_format(arena, "%s.gp", figure->stem), &file, err));
    NNL_TRY(nnl_folder_claim(folder, nnl_format(arena, "%s.svg", figure->stem), err));
    write_frame(file, figure, arena);
    for (size_t i = 0; i < figure->n_panels; i++) {
        const bool is_last = i + 1 == figure->n_panels;
        nnl_write(file, "\nset format x '%s'\nset xlabel ", is_last ? "%g" : "");
        write_quoted(file, is_last ? figure->x_label : "");
        nnl_write(file, "\n");
        write_panel(file, figure, &figure->panels[i], i == 0, arena);
    }
    nnl_write(file, "\nunset multiplot\nunset output\n");
    return nnl_folder_flush(folder, err);
}
