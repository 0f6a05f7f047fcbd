#include "nn/dynamic/trial.h"

#include "core/text.h"

enum { MOST_JUDGED_ROWS = 20000, JUDGED_PIECE_ROWS = 10000, MOST_SHORT_RUN_ROWS = 2000 };

static constexpr double USUAL_SHARE = 0.25;
static constexpr double REFIT_SLACK = 1.2; /* times the judged model's squared error, on all rows */

nnl_trial nnl_trial_new(const nnl_identification *task, size_t index, size_t least_rows,
                        nnl_arena *arena) {
    const double share = isnan(task->validation) ? USUAL_SHARE : task->validation;
    const double end = 1 - share * (double)index;
    nnl_trial trial;
    nnl_records_divide(&task->records, end - share, end, &trial.training, &trial.held_back, arena);
    if (trial.held_back.n_stretches == 0 || nnl_dataset_scored_rows(&trial.training) < least_rows) {
        trial.training = task->records;
        trial.held_back.n_stretches = 0;
    }
    trial.judged =
        nnl_records_cut(trial.held_back.n_stretches > 0 ? &trial.held_back : &trial.training,
                        (nnl_cutting){JUDGED_PIECE_ROWS, 0, MOST_JUDGED_ROWS}, arena);
    return trial;
}

nnl_dataset nnl_records_cut(const nnl_dataset *records, nnl_cutting cutting, nnl_arena *arena) {
    const double kept_share = (double)cutting.most_rows / (double)nnl_dataset_scored_rows(records);
    nnl_dataset view = *records;
    nnl_stretch *pieces = nullptr;
    double owed = 0;
    view.n_stretches = 0;
    for (size_t i = 0; i < records->n_stretches; i++) {
        const nnl_stretch record = records->stretches[i];
        const size_t lead = cutting.lead > record.unscored ? cutting.lead : record.unscored;
        const size_t rows = record.count > lead ? record.count - lead : 0;
        const size_t count = (rows + cutting.rows - 1) / cutting.rows;
        for (size_t piece = 0; piece < count; piece++) {
            const size_t first = piece * rows / count;
            const size_t scored = (piece + 1) * rows / count - first;
            owed += kept_share * (double)scored;
            if (owed > 0) {
                owed -= (double)scored;
                *NNL_PUSH(arena, nnl_stretch, pieces, view.n_stretches) =
                    (nnl_stretch){record.first + first, lead + scored, lead};
            }
        }
    }
    view.stretches = pieces;
    return view;
}

double nnl_trial_error(const nnl_dynamic *model, const nnl_dataset *rows, bool is_short,
                       nnl_arena *arena) {
    nnl_arena *passing = nnl_arena_within(arena);
    const nnl_cutting briefly = {NNL_SHORT_RUN, 0, MOST_SHORT_RUN_ROWS};
    const nnl_dataset runs = is_short ? nnl_records_cut(rows, briefly, passing) : *rows;
    const double error = nnl_dynamic_loss(model, &runs, nnl_dynamic_work(model, passing));
    nnl_arena_free(passing);
    return error;
}

bool nnl_refit_holds(const nnl_dynamic *refit, const nnl_dynamic *judged,
                     const nnl_dataset *records, bool is_unstable, nnl_arena *arena) {
    const nnl_dataset rows =
        nnl_records_cut(records, (nnl_cutting){JUDGED_PIECE_ROWS, 0, 100000}, arena);
    const double before = nnl_trial_error(judged, &rows, is_unstable, arena);
    return nnl_trial_error(refit, &rows, is_unstable, arena) <=
               REFIT_SLACK * before + DBL_EPSILON &&
           (is_unstable || nnl_dynamic_behaves(refit, records, arena));
}

void nnl_trial_note(const nnl_trial *trial, const nnl_dynamic *model, nnl_identified *result,
                    nnl_arena *arena) {
    if (trial->held_back.n_stretches > 0) {
        *NNL_PUSH(arena, nnl_fold, result->folds, result->n_folds) =
            (nnl_fold){*model, trial->held_back};
    }
}

void nnl_fall_back(const nnl_identified *linear, const char *reason, nnl_identified *result,
                   nnl_arena *arena) {
    result->model = linear->model;
    result->folds = linear->folds;
    result->n_folds = linear->n_folds;
    result->is_unstable = linear->is_unstable;
    nnl_identified_remark(result, nnl_format(arena, "%s, so the model is linear", reason), arena);
    for (size_t i = 0; i < linear->n_remarks; i++) {
        nnl_identified_remark(result, linear->remarks[i], arena);
    }
}
