#include "sim/report/script.h"

#include "core/text.h"

enum {
    PANEL_HEIGHT = 190,
    LONE_PANEL_HEIGHT = 280,
    TALL_PANEL_HEIGHT = 480,
    FOOT = 68,
    KEY_ROW = 20
};
enum { TICK_WIDTH = 60, TICK_HEIGHT = 26 };
enum { MOST_MARKS = 50, CHARACTER = 8, KEY_SAMPLE = 52, LEFT = 82, RIGHT = 22, COLOUR_BAR = 113 };

/* These tell curves apart in grey. */
static const char *const dashes[] = {
    "solid", "(9, 3)", "(3, 3)", "(9, 3, 2, 3)", "(16, 4)", "(5, 5)", "(9, 2, 2, 2, 2, 2)",
    "(2, 6)"};
static const int point_shapes[] = {7, 9, 5, 13, 11, 1, 2};

typedef struct {
    FILE *file;
    const nnl_figure *figure;
    nnl_canvas canvas;
    nnl_figure_format format;
    nnl_arena *arena;
    double width, height;
    double (*keys)[2]; /* for each curve of the first panel: where its sample meets its title */
} script;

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

static void write_label(const script *self, const char *text) {
    write_quoted(self->file, self->format == NNL_TIKZ ? nnl_latex_text(text, self->arena) : text);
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
static void write_path(const script *self, const char *name) {
    write_quoted(self->file, nnl_format(self->arena, "./%s", name));
}

static bool is_in_perspective(const nnl_figure *figure) {
    return figure->surface.file && figure->surface.view == NNL_PERSPECTIVE;
}

static void write_curve(const script *self, const nnl_curve *curve, const double *key) {
    FILE *file = self->file;
    const nnl_figure *figure = self->figure;
    static const char *const styles[] = {
        [NNL_LINE] = "lines lw 1.6",
        [NNL_FINE] = "lines lw 1.1",
        [NNL_STAIRS] = "steps lw 1.3",
        [NNL_DOTS] = "points ps 0.45",
        [NNL_RINGS] = "points pt 6 ps 1.1 lw 2",
        [NNL_PATH] = "linespoints lw 1.3 pt 7 ps 0.5",
        [NNL_SHADE] = "points pt 5 ps 0.9",
        [NNL_BAND] = "filledcurves fs transparent solid 0.22 noborder",
        [NNL_GUIDE] = "steps lw 1.2 lc rgb '#909090'",
        [NNL_MEASURED] = "lines lw 3 lc rgb '#B0B0B0'",
        [NNL_TARGET] = "lines lw 0.9 dt (4, 4) lc rgb '#000000'",
    };
    write_path(self, curve->file);
    nnl_write(file, " using %zu:%zu", curve->x_column, curve->y_column);
    if (is_in_perspective(figure) || curve->stroke == NNL_BAND) {
        nnl_write(file, ":%zu", curve->y_column + 1);
    }
    nnl_write(file, " with %s", styles[curve->stroke]);
    if (curve->stroke < NNL_GUIDE) {
        nnl_write(file, " lc rgb '#%s%s'", curve->stroke == NNL_SHADE ? "D8" : "",
                  nnl_figure_colour(curve->colour) + 1);
    }
    if (curve->stroke < NNL_DOTS && self->figure->panels[0].n_curves > 1) {
        nnl_write(file, " dt %s", dashes[curve->colour % NNL_COUNT(dashes)]);
    } else if (curve->stroke == NNL_DOTS) {
        nnl_write(file, " pt %d", point_shapes[curve->colour % NNL_COUNT(point_shapes)]);
    }
    nnl_write(file, key && curve->title ? " title " : " notitle");
    if (key && curve->title) {
        write_label(self, curve->title);
        nnl_write(file, " at screen %.4f, %.4f", key[0] / self->width, 1 - key[1] / self->height);
    }
}

/* The colours are viridis, which keeps its order in grey and to colour-blind readers. */
static void write_cells(const script *self, const nnl_surface *surface) {
    FILE *file = self->file;
    const nnl_range range = surface->scale.range;
    const double room =
        range.high - range.low > 1e-7 * fabs(range.high) ? 0 : 0.01 * fabs(range.high) + 1e-9;
    nnl_write(
        file,
        "\nset palette defined (0 '#440154', 1 '#3B528B', 2 '#21918C', 3 '#5EC962', 4 '#FDE725')\n"
        "unset grid\nset cbrange [%.10g:%.10g]\n%splot ",
        range.low - room, range.high + room,
        surface->scale.is_logarithmic ? "set logscale cb\n" : "");
    write_path(self, surface->file);
    nnl_write(file,
              " using 1:($%zu == $%zu ? $2 : NaN):3:4:5:6:%zu with boxxyerror lc palette fs solid "
              "noborder notitle",
              surface->column, surface->column, surface->column);
}

/* Ends with the first item of the plot command. */
static void write_surface(const script *self, const nnl_surface *surface) {
    FILE *file = self->file;
    nnl_write(file, "set %slabel ", surface->view == NNL_PERSPECTIVE ? "z" : "cb");
    write_label(self, surface->name);
    if (surface->view == NNL_CELLS) {
        write_cells(self, surface);
        return;
    }
    if (surface->view == NNL_CONTOURS) {
        nnl_write(file, "\nset palette defined (0 '#08306B', 1 '#9ECAE1')\nset contour base\n"
                        "unset surface\nset cntrparam levels auto 30\nset table $contours\nsplot ");
        write_path(self, surface->file);
        nnl_write(file, "\nunset table\nplot $contours using 1:2:3 with lines lc palette notitle");
        return;
    }
    nnl_write(file,
              " rotate parallel\nset palette defined (0 '#6BAED6', 1 '#F7FBFF')\n"
              "unset colorbox\nset border 31\nset xyplane 0.05\nset view 55, 35, %g\n"
              "set xtics offset 0, -0.3\nset ytics offset 1, -0.2\n"
              "set pm3d scansautomatic border lc rgb '#4F86B0' lw 0.3\nsplot ",
              self->width < NNL_SCREEN_WIDTH / 2.0 ? 0.85 : 1.05);
    write_path(self, surface->file);
    nnl_write(file, " with pm3d notitle");
}

static void write_panel(const script *self, const nnl_panel *panel, bool has_key) {
    FILE *file = self->file;
    const nnl_figure *figure = self->figure;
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
    write_label(self, nnl_axis_label(panel->name, panel->unit, self->arena));
    nnl_write(file, "\n");
    write_spacing(file, 'y', panel->is_logarithmic, panel->range);
    write_range(file, 'y', panel->range, figure->surface.file || panel->is_exact ? 0 : 0.08);
    if (figure->surface.file) {
        write_surface(self, &figure->surface);
    }
    for (size_t i = 0; i < panel->n_curves; i++) {
        nnl_write(file, i == 0 && !figure->surface.file ? "plot " : ", \\\n     ");
        write_curve(self, &panel->curves[i], has_key ? self->keys[i] : nullptr);
    }
    nnl_write(file, "\n%s", panel->is_logarithmic ? "unset logscale y\n" : "");
}

/* The first panel's titles stand above the figure from `top` down, in centred rows. Returns where
 * those end. gnuplot would give each title the room of the longest. */
static double place_keys(script *self, double top) {
    const nnl_panel *panel = &self->figure->panels[0];
    self->keys = nnl_alloc(self->arena, panel->n_curves, sizeof *self->keys);
    for (size_t first = 0, next = 0; first < panel->n_curves; first = next) {
        double used = 0;
        for (; next < panel->n_curves; next++) {
            const char *title = panel->curves[next].title;
            /* A character of three bytes, as in Chinese, is twice as wide. */
            const double length =
                title ? KEY_SAMPLE + CHARACTER * (double)(nnl_text_width(title) + strlen(title)) / 2
                      : 0;
            if (used > 0 && used + length > self->width - RIGHT) {
                break;
            }
            self->keys[next][0] = used + KEY_SAMPLE;
            self->keys[next][1] = top + 0.7 * KEY_ROW;
            used += length;
        }
        for (size_t i = first; i < next; i++) {
            self->keys[i][0] += (self->width - used) / 2 - CHARACTER;
        }
        top += used > 0 ? KEY_ROW : 0;
    }
    return top;
}

/* gnuplot chooses ticks without regard to the room for their numbers. */
static void write_ticks(FILE *file, char axis, nnl_range range, double most) {
    const double least = (range.high - range.low) / most;
    const double decade = pow(10, floor(log10(least)));
    if (isfinite(least) && least > 1e-7 * fabs(range.high)) {
        nnl_write(file, "set %ctics %.6g\n", axis,
                  decade * (least <= decade       ? 1
                            : least <= 2 * decade ? 2
                            : least <= 5 * decade ? 5
                                                  : 10));
    } else {
        nnl_write(file, "set %ctics autofreq\n", axis);
    }
}

/* A narrow figure is flatter than a wide one, but not in proportion. */
static double panel_height(const script *self) {
    const nnl_figure *figure = self->figure;
    return sqrt(nnl_canvas_width(self->canvas) / NNL_SCREEN_WIDTH) *
           (figure->is_tall         ? TALL_PANEL_HEIGHT
            : figure->n_panels == 1 ? LONE_PANEL_HEIGHT
                                    : PANEL_HEIGHT);
}

static void write_frame(script *self) {
    FILE *file = self->file;
    const nnl_figure *figure = self->figure;
    const double width = self->width = nnl_canvas_width(self->canvas);
    const double caption = figure->shows_caption ? 1.3 * KEY_ROW : 0;
    const double head = place_keys(self, caption) + 12 + (figure->is_tall ? KEY_ROW : 0);
    const double height = self->height =
        head + FOOT + panel_height(self) * (double)figure->n_panels;
    nnl_write(file, "# Run 'gnuplot' on this file, in this folder, to draw the figure "
                    "again.\nreset\nset encoding utf8\n");
    nnl_canvas_write_terminal(self->canvas, self->format, height, file);
    nnl_write(file, "set output ");
    write_path(self, nnl_format(self->arena, "%s.%s", figure->stem,
                                nnl_figure_format_names[self->format]));
    nnl_write(file,
              "\nset border 3 lc rgb '#505050'\nset tics nomirror out scale 0.5\nset xtics offset "
              "0, 0.3\n"
              "set grid lt 1 lw 0.6 lc rgb '#E4E4E4'\nset clip two\nset format y '%%g'\n"
              "set key Left reverse samplen 3\n");
    if (figure->shows_caption) {
        nnl_write(file, "set label 1 at screen 0.5, screen %.4f center ",
                  1 - 0.7 * KEY_ROW / height);
        write_label(self, figure->caption);
        nnl_write(file, "\n");
    }
    write_spacing(file, 'x', figure->is_x_logarithmic, figure->x_range);
    if (!figure->is_x_logarithmic) {
        write_ticks(file, 'x', figure->x_range, (width - LEFT) / TICK_WIDTH);
    }
    write_range(file, 'x', figure->x_range, 0);
    for (size_t i = 0; i < figure->n_marks && i < MOST_MARKS; i++) {
        nnl_write(file,
                  "set arrow from first %.10g, graph 0 to first %.10g, graph 1 nohead dt (2, "
                  "4) lc rgb "
                  "'#404040'\n",
                  figure->marks[i], figure->marks[i]);
    }
    if (is_in_perspective(figure)) {
        nnl_write(file, "set multiplot\n");
        return;
    }
    nnl_write(file, "set multiplot layout %zu,1 margins %.4f, %.4f, %.4f, %.4f spacing 0, %.4f\n",
              figure->n_panels, LEFT / width,
              1 - (RIGHT + (figure->surface.file ? COLOUR_BAR : 0)) / width, FOOT / height,
              1 - head / height, 18 / height);
}

void nnl_script_write(const nnl_figure *figure, nnl_canvas canvas, nnl_figure_format format,
                      FILE *file, nnl_arena *arena) {
    script self = {file, figure, canvas, format, .arena = arena};
    write_frame(&self);
    for (size_t i = 0; i < figure->n_panels; i++) {
        const nnl_panel *panel = &figure->panels[i];
        const bool is_last = i + 1 == figure->n_panels;
        nnl_write(file, "\nset format x '%s'\nset xlabel ", is_last ? "%g" : "");
        write_label(&self, is_last ? figure->x_label : "");
        nnl_write(file, "\n");
        write_ticks(file, 'y', panel->is_logarithmic ? NNL_NO_RANGE : panel->range,
                    fmin(panel_height(&self) / TICK_HEIGHT, 9));
        write_panel(&self, panel, i == 0);
        nnl_write(file, "unset label 1\n");
    }
    nnl_write(file, "\nunset multiplot\nunset output\n");
}
