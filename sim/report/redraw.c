#include "core/text.h"
#include "sim/report/atlas.h"
#include "sim/report/gnuplot.h"
#include "sim/report/plots.h"
#include "sim/report/publish.h"
#include <errno.h>
#include <unistd.h>

/* gnuplot runs in the staging folder, and finds the data there by links. */
static nnl_status link_data(const nnl_folder *folder, const char *name, nnl_arena *arena,
                            nnl_error *err) {
    const char *link = nnl_join(arena, nnl_folder_staging(folder), "/", name);
    const char *dot = strrchr(name, '.');
    if (!dot || strcmp(dot, ".dat") != 0) {
        return NNL_FAIL(err, NNL_IN_FILE(name),
                        "a figure's data ends in .dat; run the study again");
    }
    return symlink(nnl_format(arena, "../%s", name), link) == 0 || errno == EEXIST
               ? NNL_OK
               : NNL_FAIL_IO(err, link, "write");
}

static nnl_status link_all_data(const nnl_figure *figure, const nnl_folder *folder,
                                nnl_arena *arena, nnl_error *err) {
    NNL_TRY(figure->surface.file ? link_data(folder, figure->surface.file, arena, err) : NNL_OK);
    for (size_t i = 0; i < figure->n_panels; i++) {
        for (size_t j = 0; j < figure->panels[i].n_curves; j++) {
            NNL_TRY(link_data(folder, figure->panels[i].curves[j].file, arena, err));
        }
    }
    return NNL_OK;
}

nnl_status nnl_redraw(const char *path, const nnl_node *root, size_t *count, nnl_arena *arena,
                      nnl_error *err) {
    nnl_figures figures;
    nnl_plots plots;
    nnl_folder *folder = nullptr;
    const char *warning = nullptr;
    NNL_TRY(nnl_atlas_read(nnl_join(arena, path, "/", NNL_ATLAS_NAME), &figures, arena, err));
    NNL_TRY(nnl_plots_read(root, &figures.traces, &plots, arena, err));
    NNL_TRY(nnl_folder_open(path, &folder, arena, err));
    nnl_folder_keep_all(folder);
    NNL_TRY(nnl_plots_draw(&plots, path, &figures, folder, arena, err));
    *count = 0;
    for (size_t i = 0; i < figures.count; i++) {
        NNL_TRY(link_all_data(&figures.items[i], folder, arena, err));
        *count += figures.items[i].is_drawn ? 0 : 1;
    }
    NNL_TRY(nnl_gnuplot_draw(figures, plots.canvas, folder, &warning, arena, err));
    if (warning) {
        return NNL_FAIL(err, NNL_IN_FILE(path), "nothing has changed: %s", warning);
    }
    return nnl_folder_commit(folder, err);
}
