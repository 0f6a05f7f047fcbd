#include "sim/report/gnuplot.h"

#include "core/process.h"
#include "core/text.h"
#include "sim/report/script.h"
#include <unistd.h>

/* What LaTeX needs for gnuplot's TikZ, which gnuplot writes beside it. */
static const char *const tikz_styles[] = {"gnuplot-lua-tikz.sty", "gnuplot-lua-tikz-common.tex"};

typedef struct {
    nnl_canvas canvas;
    nnl_folder *folder;
    const char **arguments;
    struct picture {
        const char *path;
        nnl_figure_format format;
    } *pictures;
    size_t n_arguments, n_pictures;
    nnl_arena *arena;
} job;

static void add_argument(job *self, const char *text) {
    *NNL_PUSH(self->arena, const char *, self->arguments, self->n_arguments) = text;
}

/* Only the SVG's script is kept. */
static nnl_status add_picture(job *self, const nnl_figure *figure, nnl_figure_format format,
                              nnl_error *err) {
    nnl_arena *arena = self->arena;
    const char *name = nnl_join(arena, figure->stem, ".", nnl_figure_format_names[format]);
    const char *script = nnl_join(arena, format == NNL_SVG ? figure->stem : name, ".", "gp");
    FILE *file = nullptr;
    NNL_TRY((format == NNL_SVG ? nnl_folder_create
                               : nnl_folder_create_scratch)(self->folder, script, &file, err));
    nnl_script_write(figure, self->canvas, format, file, arena);
    add_argument(self, nnl_format(arena, "./%s", script));
    *NNL_PUSH(arena, struct picture, self->pictures, self->n_pictures) =
        (struct picture){nnl_join(arena, nnl_folder_staging(self->folder), "/", name), format};
    NNL_TRY(nnl_folder_claim(self->folder, name, err));
    return nnl_folder_flush(self->folder, err);
}

static const char *draw(job *self) {
    add_argument(self, nullptr);
    const nnl_process_end end =
        nnl_process_run(self->arguments, nnl_folder_staging(self->folder), self->arena);
    if (end.start_error != 0) {
        return nnl_format(self->arena,
                          "there are no figures, because gnuplot could not start (%s); install it, "
                          "on Debian or Ubuntu with 'apt-get install gnuplot-nox'",
                          strerror(end.start_error));
    }
    const char *failure = end.last_words;
    for (const struct picture *next = self->pictures; next < self->pictures + self->n_pictures;
         next++) {
        if (!nnl_figure_is_whole(next->path, next->format)) {
            unlink(next->path);
            failure = failure ? failure : "one is cut short";
        }
    }
    return failure ? nnl_format(self->arena, "figures are missing, because gnuplot failed: %.300s",
                                failure)
                   : nullptr;
}

nnl_status nnl_gnuplot_draw(nnl_figures figures, nnl_canvas canvas, nnl_folder *folder,
                            const char **warning, nnl_arena *arena, nnl_error *err) {
    job self = {canvas, folder, .arena = arena};
    add_argument(&self, "gnuplot");
    add_argument(&self, "--default-settings");
    for (unsigned format = 0; format < NNL_FIGURE_FORMATS; format++) {
        for (size_t i = 0; canvas.formats >> format & 1U && i < figures.count; i++) {
            NNL_TRY(figures.items[i].is_drawn ? NNL_OK
                                              : add_picture(&self, &figures.items[i], format, err));
        }
    }
    for (size_t i = 0; canvas.formats >> NNL_TIKZ & 1U && i < NNL_COUNT(tikz_styles); i++) {
        NNL_TRY(nnl_folder_claim(folder, tikz_styles[i], err));
    }
    *warning = self.pictures ? draw(&self) : nullptr;
    return NNL_OK;
}
