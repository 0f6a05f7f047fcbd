#include "nn/dynamic/state_space/timing.h"

#include "nn/dynamic/narx/search.h"
#include "nn/dynamic/state_space/balanced.h"
#include "nn/dynamic/state_space/ensemble.h"
#include "nn/dynamic/trial.h"

enum { SHORT_DELAY = 8, LAGS_FOR_GROWTH = 6, LONGEST_HORIZON = 200 };

static constexpr double GROWTH_IN_HORIZON = 2.0; /* in powers of e */

static nnl_status take_given_delays(const nnl_model_search *search, size_t *delays,
                                    nnl_error *err) {
    const nnl_vector given = search->given->delay;
    const size_t n_inputs = search->task->records.n_inputs;
    if (given.count != 1 && given.count != n_inputs) {
        return NNL_FAIL(err, search->task->at,
                        "delay has %zu values; give one, or one for each of the %zu inputs",
                        given.count, n_inputs);
    }
    for (size_t i = 0; i < n_inputs; i++) {
        const double delay = given.values[given.count > 1 ? i : 0];
        if (delay != floor(delay)) {
            return NNL_FAIL(err, search->task->at, "delay counts whole samples, and %g is not one",
                            delay);
        }
        delays[i] = (size_t)delay;
    }
    return NNL_OK;
}

/* 0 unless the fastest growth is more than a slow drift. */
static size_t horizon_for(const nnl_model_search *search, nnl_arena *arena) {
    const nnl_long_arx form = {LAGS_FOR_GROWTH, search->delays[0], false, LONGEST_HORIZON};
    const nnl_linear system = nnl_balanced_model(&search->task->records, form, arena);
    const double growth = log(nnl_matrix_radius(system.a, arena));
    return growth * 10 * LONGEST_HORIZON > GROWTH_IN_HORIZON
               ? (size_t)nnl_clamp(GROWTH_IN_HORIZON / growth, NNL_SHORT_RUN, LONGEST_HORIZON)
               : 0;
}

nnl_status nnl_model_search_find_timing(nnl_model_search *search, nnl_error *err) {
    const nnl_model_search_settings *given = search->given;
    nnl_identification brief = *search->task;
    const size_t n_inputs = brief.records.n_inputs;
    size_t *found = NNL_NEW(brief.arena, size_t, n_inputs);
    size_t *shorter = NNL_NEW(brief.arena, size_t, n_inputs);
    nnl_orders orders;
    nnl_arx_found arx = {0};
    brief.arena = nnl_arena_within(brief.arena);
    brief.progress = (nnl_progress){0};
    NNL_TRY(nnl_orders_read(&(nnl_order_settings){0}, 0, &brief, &orders, err));
    const bool has_rows_enough = nnl_arx_search(&brief, &orders, true, &arx, err) == NNL_OK;
    search->delays[search->n_timings++] = found;
    search->feedthrough = given->feedthrough == NNL_FEEDTHROUGH_ALWAYS;
    size_t longest = 0;
    for (size_t i = 0; has_rows_enough && i < n_inputs; i++) {
        const size_t lag = arx.dead_times.found[i];
        found[i] = lag > NNL_MOST_DELAY ? NNL_MOST_DELAY : lag - (lag > 0);
        shorter[i] = found[i] > SHORT_DELAY ? found[i] * 3 / 4 - 1 : 0;
        longest = found[i] > longest && given->delay.count == 0 ? found[i] : longest;
        search->feedthrough |= lag == 0 && given->feedthrough == NNL_FEEDTHROUGH_AUTO;
    }
    if (longest > 0) {
        search->delays[search->n_timings++] = shorter;
    }
    /* Lags in series look like a dead time, but not like one beyond their own time scale. */
    if (longest > SHORT_DELAY && (double)longest < search->time_scale) {
        search->delays[search->n_timings++] = NNL_NEW(search->task->arena, size_t, n_inputs);
    }
    NNL_TRY(given->delay.count > 0 ? take_given_delays(search, found, err) : NNL_OK);
    search->horizon =
        given->horizon == 0 && arx.is_unstable ? horizon_for(search, brief.arena) : given->horizon;
    nnl_arena_free(brief.arena);
    return NNL_OK;
}
