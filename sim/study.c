#include "sim/study.h"

#include "core/config/emit.h"
#include "core/text.h"
#include "sim/report/gnuplot.h"
#include "sim/report/page.h"

nnl_status nnl_study_prepare(const nnl_node *root, nnl_scenario **scenario, nnl_arena *arena,
                             nnl_error *err) {
    *scenario = NNL_NEW(arena, nnl_scenario, 1);
    NNL_TRY(nnl_scenario_read(root, *scenario, arena, err));
    return nnl_scenario_design(*scenario, arena, err);
}

nnl_status nnl_study_begin(nnl_study *study, nnl_error *err) {
    const nnl_scenario *scenario = study->scenario;
    const nnl_scenario_keys *keys = &scenario->keys;
    const char *subtitle =
        nnl_format(study->arena, "Plant %s, sample time %g, duration %g, seed %zu",
                   scenario->plant_keys.type, keys->sample_time, keys->duration, keys->seed);
    if (keys->score_from > 0) {
        subtitle = nnl_format(study->arena, "%s, scored from t = %g", subtitle, keys->score_from);
    }
    *study->findings = (nnl_findings){
        .title = keys->title ? keys->title : study->options->name,
        .subtitle = subtitle,
        .arena = study->arena,
    };
    NNL_TRY(nnl_folder_open(study->options->folder, &study->folder, study->arena, err));
    NNL_TRY(nnl_folder_claim(study->folder, "results.json", err));
    return study->options->no_plots ? NNL_OK : nnl_folder_claim(study->folder, "report.html", err);
}

/* The fairness of a comparison rests on this. */
static void add_knowledge_sheet(const nnl_study *study) {
    static const char *const headings[] = {"controller",  "type",         "reads", "plant model",
                                           "feedforward", "design notes", NULL};
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(study->findings, "What each controller knew", headings);
    sheet->only_in_report = true;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const nnl_controller *design = &scenario->contenders[i].design;
        const char *reads = NULL;
        const char *notes = NULL;
        for (size_t j = 0; j < design->n_reads; j++) {
            reads =
                nnl_join(arena, reads, ", ", scenario->plant.layout.signals[design->reads[j]].name);
        }
        for (size_t j = 0; j < design->n_notes; j++) {
            notes = nnl_join(arena, notes, "; ", design->notes[j]);
        }
        nnl_sheet_text(sheet, scenario->contenders[i].name, arena);
        nnl_sheet_text(sheet, design->type->info.name, arena);
        nnl_sheet_text(sheet, reads ? reads : "nothing", arena);
        nnl_sheet_text(sheet, design->uses_plant_model ? "nominal" : "no", arena);
        nnl_sheet_text(sheet, design->has_feedforward ? "yes" : "no", arena);
        nnl_sheet_text(sheet, notes ? notes : "", arena);
    }
}

static nnl_status write_report(nnl_study *study, nnl_error *err) {
    nnl_arena *arena = study->arena;
    const char *staging = nnl_folder_staging(study->folder);
    for (size_t i = 0; i < study->figures.count; i++) {
        NNL_TRY(nnl_figure_write_script(&study->figures.items[i], study->folder, arena, err));
    }
    study->findings->warning = nnl_gnuplot_draw(study->figures, staging, arena);
    add_knowledge_sheet(study);
    FILE *page = NULL;
    NNL_TRY(nnl_folder_create(study->folder, "report.html", &page, err));
    nnl_page_write(page, study->findings, study->figures, staging,
                   nnl_yaml_text(study->scenario->root, false, arena));
    study->findings->report_path = nnl_format(arena, "%s/report.html", study->options->folder);
    return NNL_OK;
}

nnl_status nnl_study_publish(nnl_study *study, nnl_error *err) {
    FILE *results = NULL;
    NNL_TRY(nnl_folder_create(study->folder, "results.json", &results, err));
    nnl_write(results, "%s\n", study->findings->json);
    if (!study->options->no_plots) {
        NNL_TRY(write_report(study, err));
    }
    return nnl_folder_commit(study->folder, err);
}
