#include "cli/topics.h"

#include "nn/train/trainer.h"
#include "sim/identify/generate.h"
#include "sim/identify/plan.h"
#include "sim/identify/registry.h"
#include "sim/report/plots.h"
#include "sim/scenario/sections.h"
#include "sim/sweep/plan.h"
#include "sim/train/plan.h"
#include "sim/train/source.h"
#include "sim/tune/brief.h"

#define SECTION(name_, summary_, params_) \
    &(const nnl_type_info){.name = (name_), .summary = (summary_), .params = (params_)}

static const nnl_type_info *const sections[] = {
    SECTION("scenario", "The top level of a file", nnl_scenario_params),
    SECTION("reference_model", "The wanted response: one for all outputs, or a map by name",
            nnl_reference_model_params),
    SECTION("actuator", "Between the controller and the plant", nnl_actuator_params),
    SECTION("sensor", "Between the plant and the controller", nnl_sensor_params),
    SECTION("events", "A list of changes to the plant, at their exact times", nnl_event_params),
    SECTION("plots", "How figures are drawn", nnl_plots_params),
    SECTION("figure", "One of the figures under plots", nnl_plot_params),
    SECTION("sweep", "The runs of 'nnloop sweep'", nnl_sweep_params),
    SECTION("grid", "Evenly spaced values for a path of a sweep", nnl_sweep_range_params),
    SECTION("random", "The draw for a path of a sweep", nnl_sweep_draw_params),
    SECTION("tune", "The search of 'nnloop tune'", nnl_tune_params),
    SECTION("search", "The range of a setting to tune, if not [from, to] or auto",
            nnl_knob_range_params),
};

static const nnl_registry section_registry = {"section", sections, NNL_COUNT(sections), nullptr};

static const nnl_type_info *const study_sections[] = {
    SECTION("study", "The top level of a file for 'nnloop train', with the keys of the next three",
            nnl_train_study_params),
    SECTION("columns", "What a study learns from, and is tested on", nnl_train_column_params),
    SECTION("comparison", "A study's sizes, repeats and folds", nnl_train_comparison_params),
    SECTION("training", "How a study trains each network", nnl_fit_params),
    SECTION("data", "Rows that a study lists or generates, in place of a file", nnl_source_params),
};

static const nnl_registry study_registry = {"section", study_sections, NNL_COUNT(study_sections),
                                            nullptr};

static const nnl_type_info *const identify_sections[] = {
    SECTION("identify",
            "The top level of a file for 'nnloop identify', with the keys of the next three",
            nnl_identify_study_params),
    SECTION("records", "What a model is identified from, and tested on",
            nnl_identify_record_params),
    SECTION("identification", "Which model, and how hard to look for it", nnl_identify_params),
    SECTION("shorthands", "A time limit, and short ways to a model's keys",
            nnl_identify_short_params),
    SECTION("experiment", "Data that a study generates from a plant, in place of a file",
            nnl_experiment_params),
};

static const nnl_registry identify_registry = {"section", identify_sections,
                                               NNL_COUNT(identify_sections), nullptr};

const topic_group topic_groups[N_TOPIC_GROUPS] = {
    {"Sections", &section_registry, 0},           {"Plants", &nnl_plant_registry, 0},
    {"Controllers", &nnl_controller_registry, 0}, {"Signals", &nnl_signal_registry, 0},
    {"Training studies", &study_registry, 4},     {"Networks", &nnl_network_registry, 0},
    {"Trainers", &nnl_trainer_registry, 0},       {"Identification studies", &identify_registry, 4},
    {"Dynamic models", &nnl_model_registry, 0},
};
