#include "sim/report/publish.h"

#include "core/config/emit.h"
#include "core/text.h"
#include "core/version.h"
#include "sim/report/atlas.h"
#include "sim/report/gnuplot.h"
#include "sim/report/page.h"
#include "sim/report/plots.h"
#include "sim/report/tables.h"
#include "sim/scenario/files.h"

nnl_status nnl_publish_begin(const nnl_study_options *options, const nnl_findings *findings,
                             nnl_folder **folder, nnl_error *err) {
    nnl_arena *arena = findings->arena;
    NNL_TRY(nnl_plots_read(findings->source, &(nnl_traces){0}, &(nnl_plots){0}, arena, err));
    if (!options->folder) {
        return NNL_OK;
    }
    NNL_TRY(nnl_folder_open(options->folder, folder, arena, err));
    NNL_TRY(nnl_folder_claim(*folder, "results.json", err));
    return options->no_plots ? NNL_OK : nnl_folder_claim(*folder, "report.html", err);
}

/* The title and the seed may have been defaults, which another file name or version would change.
 */
static nnl_status resolve(nnl_findings *findings, nnl_folder *folder, nnl_error *err) {
    nnl_arena *arena = findings->arena;
    const char *const settled[][2] = {{"title", findings->title},
                                      {"seed", nnl_format(arena, "%zu", findings->seed)}};
    for (size_t i = 0; i < NNL_COUNT(settled); i++) {
        if (!nnl_node_get(findings->source, settled[i][0])) {
            NNL_TRY(nnl_node_set(&findings->source, settled[i][0],
                                 nnl_node_scalar(settled[i][1], NNL_NOWHERE, arena), arena, err));
        }
    }
    return nnl_folder_write(
        folder, NNL_RESOLVED_NAME,
        nnl_format(arena, "# As nnloop " NNL_VERSION " ran it, for 'nnloop %s'.\n%s",
                   findings->command,
                   nnl_yaml_text(nnl_scenario_anchored(findings->source, arena), false, arena)),
        err);
}

static nnl_status write_report(nnl_findings *findings, nnl_figures figures, nnl_folder *folder,
                               nnl_error *err) {
    const char *staging = nnl_folder_staging(folder);
    nnl_arena *arena = findings->arena;
    nnl_plots plots;
    NNL_TRY(resolve(findings, folder, err));
    NNL_TRY(nnl_tables_write(findings, folder, err));
    NNL_TRY(nnl_folder_write(folder, NNL_ATLAS_NAME, nnl_atlas_text(&figures, arena), err));
    NNL_TRY(nnl_folder_flush(folder, err));
    NNL_TRY(nnl_plots_read(findings->source, &figures.traces, &plots, arena, err));
    NNL_TRY(nnl_plots_draw(&plots, staging, &figures, folder, arena, err));
    NNL_TRY(nnl_gnuplot_draw(figures, plots.canvas, folder, &findings->warning, arena, err));
    FILE *page = nullptr;
    NNL_TRY(nnl_folder_create(folder, "report.html", &page, err));
    nnl_page_write(page, findings, figures, nnl_canvas_width(plots.canvas), staging);
    return NNL_OK;
}

nnl_status nnl_publish(const nnl_study_options *options, nnl_findings *findings,
                       nnl_figures figures, nnl_folder *folder, nnl_error *err) {
    if (!folder) {
        return NNL_OK;
    }
    NNL_TRY(nnl_folder_write(folder, "results.json", findings->json, err));
    if (!options->no_plots) {
        if (options->replay) {
            findings->command =
                nnl_join(findings->arena, findings->command, " --replay ", options->replay);
        }
        NNL_TRY(write_report(findings, figures, folder, err));
        findings->report_path = nnl_format(findings->arena, "%s/report.html", options->folder);
    }
    return nnl_folder_commit(folder, err);
}
