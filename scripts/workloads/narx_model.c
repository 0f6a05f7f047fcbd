/* usage: bench_narx_model < WEIGHTS > model.json
 * Writes the peer's network for W5 as a model file, so that both control through the same model:
 *
 *     y(k+1) - 22 = w . tanh(V (y(k) - 22, y(k-1) - 22, u(k) - 2, u(k-1) - 2, 1)) + b
 *
 * WEIGHTS has V row by row, w and b, one number on each line. */
#include "core/text.h"
#include "nn/dynamic/file.h"
#include "nn/dynamic/state_space/ensemble.h"

enum { UNITS = 7, TERMS = 5, ORDER = 3, ROW = TERMS + UNITS };

int main() {
    static const size_t place_of[TERMS] = {0, 1, 3, 2, 4}; /* among (y, y1, u1, u, 1) */
    double weights[ORDER * ROW + TERMS * UNITS + ORDER + 1] = {
        [ROW] = 1, [2 * ROW + ORDER] = 1, [ORDER * ROW + TERMS * UNITS] = 1};
    for (size_t i = 0; i < (TERMS + 1) * UNITS + 1; i++) {
        char line[64];
        const char *end = nullptr;
        if (!fgets(line, sizeof line, stdin)) {
            return 1;
        }
        const size_t unit = i - (size_t)TERMS * UNITS;
        const size_t place = i < (size_t)TERMS * UNITS
                                 ? (size_t)ORDER * ROW + place_of[i % TERMS] * UNITS + i / TERMS
                             : unit < UNITS ? TERMS + unit
                                            : TERMS - 1;
        weights[place] = nnl_scan_number(line, &end);
    }
    double noise[] = {1, 0, 0, 1e-12}; /* the filter takes each measurement as it is */
    const nnl_member member = {
        .net = {{ORDER + 1, UNITS, ORDER}, {ORDER, 0, 1}, weights},
        .delays = (const size_t[]){0},
        .starts = (double[ORDER]){},
        .n_starts = 1,
        .spread = (double[]){1, 1e-12, 1e-12},
        .bounds = (double[]){100, 100, 100},
        .settling = noise,
        .tracking = noise,
    };
    const nnl_dynamic blank = {
        .n_inputs = 1,
        .n_outputs = 1,
        .input_names = (const char *[]){"w1"},
        .output_names = (const char *[]){"Cb"},
        .inputs = {1, (double[]){2}, (double[]){1}, nullptr, (double[]){0}, (double[]){4}},
        .outputs = {1, (double[]){22}, (double[]){1}, nullptr, (double[]){19}, (double[]){24}},
        .sample_time = 0.2,
    };
    nnl_arena arena = {};
    const nnl_dynamic model = nnl_ensemble_model(blank, &member, 1, &arena);
    nnl_write(stdout, "%s\n", nnl_dynamic_text(&model, &arena));
    nnl_arena_free(&arena);
    return 0;
}
