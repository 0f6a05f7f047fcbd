/* What surrounds every law, and what several share. */
#include "controllers/step/station.h"
#include "controllers/step/channel.h"
#include "controllers/step/guide.h"
#include "sim/export/listings/listings.h"

/* Each law's name, and the type of its constants. */
#define LAWS(X)                        \
    X(open_loop, open_loop)            \
    X(pid, pid)                        \
    X(nn_pid, nn_pid)                  \
    X(textbook_pid, textbook_pid)      \
    X(feedback_error, feedback_error)  \
    X(state_feedback, state_feedback)  \
    X(affine_feedback, state_feedback) \
    X(policy, policy)                  \
    X(clone, clone)                    \
    X(mrac, mrac)                      \
    X(concurrent, concurrent)          \
    X(str, str)                        \
    X(inverse, inverse)                \
    X(model_free, model_free)          \
    X(mpc, mpc)                        \
    X(inversion, inversion)            \
    X(indirect_mrac, indirect_mrac)    \
    X(equations, typed_law)            \
    X(composite, composite)            \
    X(expert, expert)                  \
    X(observed, observer_law)          \
    X(preset, preset)

#define DECLARE(name, type)                \
    extern const nnl_law nnl_##name##_law; \
    extern const nnl_listing nnl_##type##_listing; /* NOLINT(readability-redundant-declaration) */
LAWS(DECLARE)

nnl_routine nnl_law_routine(const nnl_law *law) {
#define ENTRY(name, type) {&nnl_##name##_law, {"nnl_" #name "_law", &nnl_##type##_listing}},
    static const struct {
        const nnl_law *law;
        nnl_routine routine;
    } known[] = {LAWS(ENTRY)};
    for (size_t i = 0; i < NNL_COUNT(known); i++) {
        if (known[i].law == law) {
            return known[i].routine;
        }
    }
    return (nnl_routine){0};
}

NNL_LISTING(nnl_filter) {
    VALUES(order, d, gain);
    ARRAY(a, self->order * self->order);
    ARRAY(b, self->order);
    ARRAY(c, self->order);
    ARRAY(rest, self->order);
}

NNL_LISTING(nnl_channel) {
    VALUES(centre, spread, low, high, delay, slot, is_angle);
}

NNL_LISTING(nnl_guide_output) {
    STRUCTS(model, nnl_filter, 1);
    VALUES(is_angle);
}

NNL_LISTING(nnl_guide) {
    VALUES(n_outputs, n_references);
    STRUCTS(outputs, nnl_guide_output, self->n_outputs);
}

NNL_LISTING(nnl_guarded) {
    LAW();
    VALUES(n_measured, n_outputs, n_inputs);
}

NNL_LISTING(nnl_station_input) {
    VALUES(low, high, most_move, start);
}

NNL_LISTING(nnl_station_output) {
    STRUCTS(model, nnl_filter, 1);
    VALUES(is_angle, is_measured, slot, start);
}

NNL_LISTING(nnl_station_places) {
    VALUES(inputs, slacks, peaks, handover, measured, references, targets, models);
    VALUES(law);
}

NNL_LISTING(nnl_station) {
    STRUCT(at, nnl_station_places);
    STRUCT(guarded, nnl_guarded);
    STRUCTS(inputs, nnl_station_input, self->guarded.n_inputs);
    STRUCTS(outputs, nnl_station_output, self->guarded.n_outputs);
    VALUES(n_rows, takes_reference, numerator, denominator);
    nnl_draft_set(
        draft, MEMBER(rng),
        nnl_format(draft->text.arena, "{UINT64_C(%llu)}", (unsigned long long)self->rng.state));
}
