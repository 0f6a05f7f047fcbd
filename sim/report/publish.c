#include "sim/report/publish.h"

#include "core/text.h"
#include "sim/report/gnuplot.h"
#include "sim/report/page.h"

nnl_status nnl_publish_begin(const nnl_study_options *options, nnl_folder **folder,
                             nnl_arena *arena, nnl_error *err) {
    if (!options->folder) {
        return NNL_OK;
    }
    NNL_TRY(nnl_folder_open(options->folder, folder, arena, err));
    NNL_TRY(nnl_folder_claim(*folder, "results.json", err));
    return options->no_plots ? NNL_OK : nnl_folder_claim(*folder, "report.html", err);
}

static nnl_status write_report(nnl_findings *findings, nnl_figures figures, nnl_folder *folder,
                               nnl_error *err) {
    const char *staging = nnl_folder_staging(folder);
    for (size_t i = 0; i < figures.count; i++) {
        NNL_TRY(nnl_figure_write_script(&figures.items[i], folder, findings->arena, err));
    }
    findings->warning = nnl_gnuplot_draw(figures, staging, findings->arena);
    FILE *page = nullptr;
    NNL_TRY(nnl_folder_create(folder, "report.html", &page, err));
    nnl_page_write(page, findings, figures, staging);
    return NNL_OK;
}

nnl_status nnl_publish(const nnl_study_options *options, nnl_findings *findings,
                       nnl_figures figures, nnl_folder *folder, nnl_error *err) {
    if (!folder) {
        return NNL_OK;
    }
    FILE *results = nullptr;
    NNL_TRY(nnl_folder_create(folder, "results.json", &results, err));
    nnl_write(results, "%s\n", findings->json);
    if (!options->no_plots) {
        NNL_TRY(write_report(findings, figures, folder, err));
        findings->report_path = nnl_format(findings->arena, "%s/report.html", options->folder);
    }
    return nnl_folder_commit(folder, err);
}
