/* A trial of a model on inputs like those of its records, but not the same. */
#include "core/step/random.h"
#include "nn/dynamic/dynamic.h"

enum { STARTS = 4, PIECES = 8, MOST_PIECE_ROWS = 2500 };

static constexpr double MOST_REACH = 10.0; /* times the largest measured output */

static size_t draw_below(nnl_rng *rng, size_t count) {
    return (size_t)(nnl_rng_next(rng) % count);
}

static double largest_output(const nnl_dataset *records) {
    double largest = 1;
    for (size_t i = 0; i < records->n_stretches; i++) {
        const nnl_stretch record = records->stretches[i];
        for (size_t o = 0; o < records->n_targets; o++) {
            for (size_t row = record.first; row < record.first + record.count; row++) {
                largest = nnl_max(largest, fabs(records->targets[o][row]));
            }
        }
    }
    return largest;
}

static nnl_stretch draw_piece(const nnl_dataset *records, nnl_rng *rng) {
    const nnl_stretch record = records->stretches[draw_below(rng, records->n_stretches)];
    const size_t scored = record.count - record.unscored;
    const size_t rows = scored / 4 < MOST_PIECE_ROWS ? scored / 4 + 1 : MOST_PIECE_ROWS;
    return (nnl_stretch){record.first + draw_below(rng, scored - rows + 1), record.unscored + rows,
                         record.unscored};
}

/* An integrator may wander by some spans of the output; an unstable mode goes far beyond. */
bool nnl_dynamic_behaves(const nnl_dynamic *model, const nnl_dataset *records, nnl_arena *arena) {
    double *work = nnl_dynamic_work(model, arena);
    double *states = NNL_NEW(arena, double, 2 * model->n_states);
    double *u = NNL_NEW(arena, double, model->n_inputs);
    double *y = NNL_NEW(arena, double, model->n_outputs);
    const double reach = MOST_REACH * largest_output(records);
    nnl_rng rng = {0};
    for (size_t start = 0; start < STARTS; start++) {
        double *x = states;
        double *next = states + model->n_states;
        const nnl_stretch first = draw_piece(records, &rng);
        model->type->estimate(model, records, first.first, first.unscored, x, work);
        for (size_t i = 0; i < PIECES; i++) {
            const nnl_stretch piece = draw_piece(records, &rng);
            for (size_t row = piece.unscored; row < piece.count; row++) {
                nnl_dataset_input_row(records, piece.first + row, u);
                model->type->step(model->self, x, u, y, next, work);
                if (!(nnl_dot(model->n_outputs, y, y) <=
                      reach * reach * (double)model->n_outputs)) {
                    return false;
                }
                double *spare = x;
                x = next;
                next = spare;
            }
        }
    }
    return true;
}
