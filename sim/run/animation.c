/* animation.svg: a tile for each controller, in which the plant moves beside a shadow of its
 * target. SVG's own animation draws straight between the frames, and needs no script. */
#include "core/text.h"
#include "sim/report/canvas.h"
#include "sim/run/run.h"

enum { TILE = 300, HEADING = 26, PADDING = 26, FOOT = 46, MOST_TILES = 12 };
static constexpr double LONGEST_SHOW = 40; /* s; a longer run plays faster */

typedef struct {
    FILE *file;
    nnl_range across, up;        /* of the plant's plane */
    double scale, width, height; /* the last two of a tile */
    double seconds;
} stage;

static void widen(stage *self, const nnl_pose *poses, size_t count) {
    for (const nnl_pose *pose = poses; pose < poses + count; pose++) {
        for (size_t j = 0; j < pose->count; j++) {
            self->across = nnl_range_with(self->across, pose->joints[j][0]);
            self->up = nnl_range_with(self->up, pose->joints[j][1]);
        }
    }
}

/* A run that failed does not set the scale while another finished. */
static stage stage_for(const nnl_trial *trials, size_t count, size_t columns) {
    stage self = {.across = NNL_NO_RANGE,
                  .up = NNL_NO_RANGE,
                  .width = (double)NNL_SCREEN_WIDTH / (double)columns};
    for (int takes_all = 0; takes_all < 2 && self.up.low > self.up.high; takes_all++) {
        for (const nnl_trial *trial = trials; trial < trials + count; trial++) {
            const size_t frames =
                takes_all || trial->outcome.status == NNL_RUN_OK ? trial->film.count : 0;
            widen(&self, trial->film.poses, frames);
            widen(&self, trial->film.aims, frames);
        }
    }
    self.scale = fmin((self.width - 2 * PADDING) / (self.across.high - self.across.low),
                      (TILE - 2 * PADDING) / (self.up.high - self.up.low));
    self.scale = isfinite(self.scale) ? self.scale : 1;
    self.height = HEADING + 2 * PADDING + self.scale * (self.up.high - self.up.low);
    return self;
}

static void write_point(const stage *self, const double *joint) {
    const double x =
        self->width / 2 + self->scale * (joint[0] - nnl_range_at(self->across, 0.5, false));
    const double y = HEADING + PADDING + self->scale * (self->up.high - joint[1]);
    nnl_write(self->file, "%.1f,%.1f ", nnl_clamp(x, -1e4, 1e4), nnl_clamp(y, -1e4, 1e4));
}

static void write_pose(const stage *self, const nnl_pose *pose) {
    for (size_t j = 0; j < pose->count; j++) {
        write_point(self, pose->joints[j]);
    }
}

/* A run that stopped stays in its last pose. */
static void write_chain(const stage *self, const nnl_film *film, const nnl_pose *poses,
                        const char *colour, bool has_marks) {
    nnl_write(self->file,
              "<polyline fill='none' stroke='%s' stroke-width='5' stroke-linecap='round' "
              "stroke-linejoin='round' points='",
              colour);
    write_pose(self, poses);
    nnl_write(self->file,
              "'%s><animate attributeName='points' dur='%.4gs' repeatCount='indefinite' values='",
              !has_marks        ? ""
              : poses->has_cart ? " marker-start='url(#cart)'"
                                : " marker-start='url(#joint)' marker-mid='url(#joint)'",
              self->seconds);
    for (size_t i = 0; i < film->most; i++) {
        write_pose(self, &poses[nnl_smaller(i, film->count - 1)]);
        nnl_write(self->file, i + 1 < film->most ? ";" : "'/></polyline>\n");
    }
}

static void write_tile(const stage *self, const nnl_film *film, size_t index, size_t columns,
                       const char *title) {
    const size_t row = index / columns;
    nnl_write(self->file,
              "<svg x='%.1f' y='%.1f' width='%.1f' height='%.1f'><text x='50%%' y='18' "
              "text-anchor='middle'>%s</text>\n",
              self->width * (double)(index % columns), self->height * (double)row, self->width,
              self->height, title);
    if (film->count > 0) {
        if (film->poses->has_cart) {
            nnl_write(self->file, "<path stroke='#909090' d='M8,%.1f h%.1f'/>\n",
                      HEADING + PADDING + self->scale * self->up.high + 11, self->width - 16);
        }
        write_chain(self, film, film->aims, "#D0D0D0", false);
        write_chain(self, film, film->poses, nnl_figure_colour(index), true);
    }
    nnl_write(self->file, "</svg>\n");
}

/* Time runs along the foot, past a tick for each event. */
static void write_timeline(const stage *self, const nnl_traces *traces, double end, double top) {
    const double length = NNL_SCREEN_WIDTH - 2 * PADDING;
    nnl_write(self->file, "<g transform='translate(%d,%.1f)'><path stroke='#505050' d='M0,0 h%g",
              PADDING, top + 12, length);
    for (size_t i = 0; i < traces->n_marks && traces->marks[i] <= end; i++) {
        nnl_write(self->file, " M%.1f,-7 v14", length * traces->marks[i] / end);
    }
    nnl_write(self->file,
              "'/><text y='24'>0</text><text x='%g' y='24' text-anchor='end'>%.4g</text>"
              "<text x='%g' y='24' text-anchor='middle'>time, at %.2g a second; grey is the "
              "target</text>\n"
              "<circle r='5'><animate attributeName='cx' from='0' to='%g' dur='%.4gs' "
              "repeatCount='indefinite'/></circle></g>\n",
              length, end, length / 2, end / self->seconds, length, self->seconds);
}

nnl_status nnl_run_animate(nnl_study *study, const nnl_trial *trials, nnl_error *err) {
    const nnl_traces *traces = &study->figures.traces;
    const nnl_film *first = &trials[0].film;
    const size_t count = nnl_smaller(traces->n_runs, MOST_TILES);
    const size_t columns = count <= 3 ? count : count == 4 ? 2 : 3;
    if (first->most < 2) {
        return NNL_OK;
    }
    const double end =
        nnl_clock_time(&first->run->scenario->clock, (first->most - 1) * first->stride);
    const size_t rows = (count + columns - 1) / columns;
    stage self = stage_for(trials, count, columns);
    self.seconds = nnl_clamp(end, 2, LONGEST_SHOW);
    NNL_TRY(nnl_folder_create(study->folder, NNL_ANIMATION ".svg", &self.file, err));
    nnl_write(self.file,
              "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f' "
              "font-family='sans-serif' font-size='13'>\n"
              "<marker id='cart' overflow='visible'><rect x='-4.5' y='-2' width='9' height='4' "
              "rx='0.5' fill='#404040'/></marker>\n"
              "<marker id='joint' overflow='visible'><circle r='1.1' fill='#404040'/></marker>\n"
              "<rect width='100%%' height='100%%' fill='white'/>\n",
              NNL_SCREEN_WIDTH, self.height * (double)rows + FOOT);
    for (size_t i = 0; i < count; i++) {
        write_tile(&self, &trials[i].film, i, columns,
                   nnl_markup_text(traces->runs[i].title, study->arena));
    }
    write_timeline(&self, traces, end, self.height * (double)rows);
    nnl_write(self.file, "</svg>\n");
    nnl_figures_add(&study->figures, NNL_ANIMATION, "Animation", "", study->arena)->is_drawn = true;
    return NNL_OK;
}
