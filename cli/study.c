#include "cli/study.h"

#include "cli/terminal.h"
#include "core/config/load.h"
#include "core/config/yaml.h"
#include "core/file.h"
#include "core/text.h"
#include <string.h>

const nnl_param scenario_options[] = {
    OPTION(NNL_PARAM_NODE, study_flags, set, "PATH=VALUE",
           "Changes a setting, as in plant.params.m=0.2; may be repeated"),
    OPTION(NNL_PARAM_TEXT, study_flags, seed, "N", "Replaces the scenario's seed"),
    {0},
};

const nnl_param output_options[] = {
    OPTION(NNL_PARAM_TEXT, study_flags, output, "DIR", "Where to write; default out/<name>/"),
    NNL_FLAG(study_flags, json, false, "Prints results.json, and nothing else"),
    NNL_FLAG(study_flags, no_plots, false, "Writes no figures and no report"),
    NNL_FLAG(study_flags, no_traces, false, "Writes no <controller>.csv"),
    FIGURE_OPTIONS,
    THREADS_OPTION(study_flags),
    {0},
};

nnl_status apply_overrides(const invocation *call, const nnl_node **root, nnl_error *err) {
    const study_flags *flags = call->options;
    for (size_t i = 0; i < nnl_node_length(flags->set); i++) {
        NNL_TRY(nnl_config_override(root, nnl_node_item(flags->set, i)->text, call->arena, err));
    }
    if (flags->format) {
        const char *list = nnl_format(call->arena, "[%s]", flags->format);
        const nnl_node *formats = nullptr;
        NNL_TRY(nnl_yaml_parse(list, strlen(list), NNL_IN_FILE("--format"), &formats, call->arena,
                               err));
        NNL_TRY(nnl_node_set(root, "plots.formats", formats, call->arena, err));
    }
    return flags->width
               ? nnl_node_set(root, "plots.width",
                              nnl_node_scalar(flags->width, NNL_IN_FILE("--width"), call->arena),
                              call->arena, err)
               : NNL_OK;
}

nnl_status apply_scenario_options(const invocation *call, const nnl_node **root, nnl_error *err) {
    const char *seed = ((const study_flags *)call->options)->seed;
    NNL_TRY(apply_overrides(call, root, err));
    return seed ? nnl_node_set(root, "seed",
                               nnl_node_scalar(seed, NNL_IN_FILE("--seed"), call->arena),
                               call->arena, err)
                : NNL_OK;
}

static bool is_study(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && (nnl_same_word(dot, ".yaml") || nnl_same_word(dot, ".yml"));
}

nnl_status load_data_study(const invocation *call, const nnl_node **root, nnl_error *err) {
    nnl_arena *arena = call->arena;
    *root = nullptr;
    const nnl_node *files = &call->operands;
    for (size_t i = 0; files->count > 1 && i < files->count; i++) {
        const nnl_node *file = nnl_node_item(files, i);
        if (is_study(file->text)) {
            return NNL_FAIL(err, file->at, "a study names its own data; give it alone");
        }
    }
    NNL_TRY(is_study(call->operand)
                ? nnl_config_load(call->operand, root, arena, err)
                : nnl_node_set(root, "data", files->count > 1 ? files : nnl_node_item(files, 0),
                               arena, err));
    for (size_t i = 0; i < call->settings->count; i++) {
        const nnl_entry *given = &call->settings->entries[i];
        const char *text = given->value->text;
        NNL_TRY(text && (text[0] == '{' || text[0] == '[')
                    ? nnl_config_override(root, nnl_format(arena, "%s=%s", given->key, text), arena,
                                          err)
                    : nnl_node_set(root, given->key, given->value, arena, err));
    }
    return apply_overrides(call, root, err);
}

nnl_study_options study_options_of(const invocation *call) {
    const study_flags *flags = call->options;
    const char *name = nnl_path_stem(call->operand, call->arena);
    return (nnl_study_options){
        .name = name,
        .folder = flags->output ? flags->output : nnl_format(call->arena, "out/%s", name),
        .no_plots = flags->no_plots,
        .no_traces = flags->no_traces,
        .threads = flags->threads,
    };
}

/* As one word of a POSIX shell. */
static const char *shell_word(const char *text, nnl_arena *arena) {
    const char *quoted = "";
    bool is_plain = *text != '\0';
    for (const char *next = text; *next; next++) {
        is_plain &= nnl_is_letter(*next) || nnl_is_digit(*next) || strchr("_-+=./,:", *next);
    }
    for (const char *next = text; !is_plain && *next;) {
        const int length = (int)strcspn(next, "'");
        quoted = nnl_format(arena, "%s%.*s%s", quoted, length, next, next[length] ? "'\\''" : "");
        next += length + (next[length] != '\0');
    }
    return is_plain ? text : nnl_format(arena, "'%s'", quoted);
}

static const char *run_command_for(const invocation *call) {
    const study_flags *flags = call->options;
    nnl_arena *arena = call->arena;
    const char *text = nnl_format(arena, "nnloop run %s", shell_word(call->operand, arena));
    for (size_t i = 0; i < nnl_node_length(flags->set); i++) {
        text =
            nnl_join(arena, text, " --set ", shell_word(nnl_node_item(flags->set, i)->text, arena));
    }
    return flags->seed ? nnl_join(arena, text, " --seed ", shell_word(flags->seed, arena)) : text;
}

nnl_status load_study(const invocation *call, bool needs_sweep, loaded_study *loaded,
                      nnl_error *err) {
    const nnl_node *root = nullptr;
    NNL_TRY(nnl_config_load(call->operand, &root, call->arena, err));
    return load_study_from(call, root, needs_sweep, loaded, err);
}

nnl_status load_study_from(const invocation *call, const nnl_node *root, bool needs_sweep,
                           loaded_study *loaded, nnl_error *err) {
    nnl_arena *arena = call->arena;
    NNL_TRY(apply_scenario_options(call, &root, err));
    nnl_scenario *scenario = nullptr;
    NNL_TRY(nnl_study_prepare(root, &scenario, arena, err));
    NNL_TRY(nnl_run_check(scenario, arena, err));

    *loaded = (loaded_study){
        .study = {scenario, &loaded->options, &loaded->findings, .arena = arena},
        .options = study_options_of(call),
    };
    loaded->options.run_command = call->operand ? run_command_for(call) : nullptr;
    NNL_TRY(needs_sweep || scenario->keys.sweep
                ? nnl_sweep_check(scenario, &loaded->plan, arena, err)
                : NNL_OK);
    return scenario->keys.tune ? nnl_tune_check(scenario, &loaded->plan, &loaded->brief, arena, err)
                               : NNL_OK;
}

static void print_checks(FILE *file, const nnl_findings *findings, bool only_failures) {
    for (size_t i = 0; i < findings->n_checks; i++) {
        const nnl_check *check = &findings->checks[i];
        if (!check->holds) {
            nnl_write(file, "FAILS  %s  (%s)\n", check->line, check->values);
        } else if (!only_failures) {
            nnl_write(file, "holds  %s\n", check->line);
        }
    }
}

static void print_findings(const nnl_findings *findings, const char *folder) {
    print_plain(findings->title);
    nnl_write(stdout, "\n");
    print_plain(findings->subtitle);
    nnl_write(stdout, "\n\n");
    for (size_t i = 0; i < findings->n_sheets; i++) {
        if (!findings->sheets[i].only_in_report) {
            print_sheet(&findings->sheets[i], findings->arena);
        }
    }
    for (size_t i = 0; i < findings->n_remarks; i++) {
        print_plain(findings->remarks[i]);
        nnl_write(stdout, "\n%s", i + 1 == findings->n_remarks ? "\n" : "");
    }
    print_checks(stdout, findings, false);
    nnl_write(stdout, "%s%s: %s\n", findings->n_checks > 0 ? "\n" : "",
              findings->report_path ? "Report" : "Results",
              findings->report_path ? findings->report_path : folder);
}

void present(invocation *call, const nnl_findings *findings, const char *folder) {
    const study_flags *flags = call->options;
    if (flags->json) {
        nnl_write(stdout, "%s\n", findings->json);
        print_checks(stderr, findings, true);
    } else {
        print_findings(findings, folder);
    }
    if (findings->warning) {
        nnl_write(stderr, "The numbers are written, but %s\n", findings->warning);
    }
    call->exit_status = findings->passes ? EXIT_RAN : EXIT_NOT_MET;
}
