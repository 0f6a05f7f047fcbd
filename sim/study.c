#include "sim/study.h"

#include "core/text.h"

nnl_status nnl_study_prepare(const nnl_node *root, nnl_scenario **scenario, nnl_arena *arena,
                             nnl_error *err) {
    *scenario = NNL_NEW(arena, nnl_scenario, 1);
    NNL_TRY(nnl_scenario_read(root, *scenario, arena, err));
    return nnl_scenario_design(*scenario, arena, err);
}

nnl_status nnl_study_check_ranks(const nnl_study *study, uint64_t fingerprint, nnl_error *err) {
    const uint64_t own = fingerprint + study->options->no_plots;
    uint64_t leaders = own;
    nnl_ranks_broadcast(study->options->ranks, &leaders, sizeof leaders);
    return nnl_ranks_agree(study->options->ranks,
                           leaders == own
                               ? NNL_OK
                               : NNL_FAIL(err, NNL_NOWHERE,
                                          "the scenario, its files or the options differ from rank "
                                          "0's; give every rank the same"),
                           err);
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
        .source_kind = "Scenario",
        .source = scenario->root,
        .arena = study->arena,
    };
    return nnl_publish_begin(study->options, study->findings, &study->folder, err);
}

/* The fairness of a comparison rests on this. */
static void add_knowledge_sheet(const nnl_study *study) {
    static const char *const headings[] = {"controller",  "type",    "reads",        "plant model",
                                           "feedforward", "preview", "design notes", nullptr};
    const nnl_scenario *scenario = study->scenario;
    nnl_arena *arena = study->arena;
    nnl_sheet *sheet = nnl_findings_sheet(study->findings, "What each controller knew", headings);
    sheet->only_in_report = true;
    for (size_t i = 0; i < scenario->n_contenders; i++) {
        const nnl_controller *design = &scenario->contenders[i].design;
        const char *reads = nullptr;
        const char *notes = nullptr;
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
        nnl_sheet_text(sheet,
                       design->n_references > 1
                           ? nnl_format(arena, "%zu samples", design->n_references - 1)
                           : "no",
                       arena);
        nnl_sheet_text(sheet, notes ? notes : "", arena);
    }
}

nnl_status nnl_study_publish(nnl_study *study, nnl_error *err) {
    add_knowledge_sheet(study);
    return nnl_publish(study->options, study->findings, study->figures, study->folder, err);
}
