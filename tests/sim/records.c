#include "sim/identify/records.h"
#include "tests/support.h"
#include <gsl/gsl_randist.h>
#include <string.h>

typedef struct {
    nnl_records records;
    const char *stretches; /* "0+2 3+2" */
    const char *said;      /* the remarks, or the error */
} reading;

static nnl_source *source_of(const char *name, const char *text) {
    nnl_source *source = NNL_NEW(test_arena(), nnl_source, 1);
    nnl_error err;
    source->name = name;
    cr_assert_eq(nnl_table_read(test_file(name, text), &source->table, test_arena(), &err), NNL_OK,
                 "%s", err.message);
    return source;
}

/* `keys` is YAML with inputs, outputs and time. `second` may be nullptr. */
static reading read_both(const char *first, const char *second, const char *keys,
                         double sample_time) {
    nnl_source *sources = NNL_NEW(test_arena(), nnl_source, 2);
    sources[0] = *source_of("a.csv", first);
    sources[1] = second ? *source_of("b.csv", second) : sources[0];
    const nnl_node *node = test_yaml(keys);
    const nnl_record_choice choice = {nnl_node_get(node, "inputs"), nnl_node_get(node, "outputs"),
                                      nnl_node_get(node, "time"), sample_time};
    nnl_findings findings = {.arena = test_arena()};
    nnl_error err;
    reading found = {.stretches = "refused", .said = ""};
    if (nnl_records_read(sources, second ? 2 : 1, choice, &found.records, &findings, &err) !=
        NNL_OK) {
        found.said = TEST_FORMAT("%s", err.message);
        return found;
    }
    const nnl_dataset *data = &found.records.samples.data;
    found.stretches = nullptr;
    for (size_t i = 0; i < data->n_stretches; i++) {
        found.stretches =
            nnl_join(test_arena(), found.stretches, " ",
                     TEST_FORMAT("%zu+%zu", data->stretches[i].first, data->stretches[i].count));
    }
    for (size_t i = 0; i < findings.n_remarks; i++) {
        found.said = nnl_join(test_arena(), found.said, " ", findings.remarks[i]);
    }
    return found;
}

static reading read_log(const char *text) {
    return read_both(text, nullptr, "{a: 0}", NAN);
}

static reading read_times(const double *times, size_t count) {
    char *text = NNL_NEW(test_arena(), char, 40 * count);
    size_t length = nnl_print(text, 40, "t,u,y\n");
    for (size_t i = 0; i < count; i++) {
        length += nnl_print(text + length, 30, "%.15g,%zu,%zu\n", times[i], i % 2, i % 3);
    }
    return read_log(text);
}

#define READ_TIMES(...) read_times((double[]){__VA_ARGS__}, NNL_COUNT(((double[]){__VA_ARGS__})))

static void expect(reading found, const char *stretches, const char *words) {
    cr_assert_str_eq(found.stretches, stretches, "%s, not %s: %s", found.stretches, stretches,
                     found.said);
    ASSERT_MENTIONS(found.said, words);
}

/* Least squares for y(k) = a y(k-1) within the stretches. */
static double decay_of(reading found) {
    const nnl_dataset *data = &found.records.samples.data;
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < data->n_stretches; i++) {
        const double *y = data->targets[0] + data->stretches[i].first;
        for (size_t k = 1; k < data->stretches[i].count; k++) {
            products += y[k] * y[k - 1];
            squares += y[k - 1] * y[k - 1];
        }
    }
    return products / squares;
}

Test(records, a_gap_is_not_a_value) {
    const reading found = read_log("u,y\n0,8\n1,4\n0,\n1,1\n0,0.5\n");
    expect(found, "0+2 3+2", "column 2 (y) has no value at line 4");
    cr_assert_eq(decay_of(found), 0.5);
    expect(read_log("u,y\nNaN,NaN\n0,8\n1,4\n,1\n1,\n0,2\n1,1\n"), "1+2 5+2",
           "from line 5, in column 1 (u), to line 6");
    expect(read_log("u,y\n0,8\n\n1,4\n"), "0+2",
           "1 empty or comment line among its rows, from line 3");
}

Test(records, joining_experiments_invents_no_transition) {
    const reading found =
        read_both("u,y\n0,4\n0,2\n0,1\n", "y,u\n10,1\n5,1\n2.5,1\n", "{a: 0}", NAN);
    expect(found, "0+3 3+3", "");
    cr_assert_eq(decay_of(found), 0.5);
    const nnl_where at = nnl_records_where(&found.records, 4);
    cr_assert(strstr(at.file, "b.csv") && at.line == 3);
}

Test(records, a_hole_or_a_restart_splits_and_is_named) {
    const reading hole = READ_TIMES(0, 1, 3, 4);
    expect(hole, "0+2 2+2", "time jumps by 2 s at line 4");
    cr_assert(hole.records.sample_time == 1 && hole.records.times[2] == 3);
    const reading restart = READ_TIMES(5, 5.1, 5.2, 0, 0.1, 0.2);
    expect(restart, "0+3 3+3", "time goes back by 5.2 s at line 5");
    cr_assert_eq(restart.records.sample_time, 0.1);
    expect(READ_TIMES(0, 1, 2, 2, 3, 4), "0+3 3+3", "time stands still at line 5");
    expect(READ_TIMES(0, 1, 2.6, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), "0+16",
           "at line 4, is the furthest off");
    expect(READ_TIMES(0, 0.1, 0.3, 1, 2.5, 2.6, 6, 11), "refused",
           "a.csv:3:1: the times in column 1 (t) are not evenly");
    expect(READ_TIMES(4, 3, 2, 1), "refused", "never advances");
}

enum { ROWS = 2000 };

Test(records, jitter_and_coarse_clocks_leave_one_record) {
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    static double times[5][ROWS];
    const double steps[] = {0.01, 0.0016384, 0.1, 0.0095, 0.008};
    for (size_t i = 0; i < ROWS; i++) {
        const double k = (double)i;
        times[0][i] = 1.7e9 + steps[0] * (k + gsl_ran_gaussian(rng, 0.05));
        times[1][i] = round(steps[1] * k * 1e3) / 1e3;
        times[2][i] = floor(steps[2] * k + 0.35);
        times[3][i] = round(steps[3] * k * 100) / 100;
        times[4][i] = 0.046 * ceil(4 * steps[4] * ceil(k / 4) / 0.046); /* packets of four */
    }
    gsl_rng_free(rng);
    for (size_t j = 0; j < NNL_COUNT(steps); j++) {
        const reading found = read_times(times[j], ROWS);
        expect(found, "0+2000", j == 0 ? "jitter" : "the clock moves");
        ASSERT_NEAR(found.records.sample_time / steps[j], 1, 5e-3); /* a tick in 200 */
    }
    for (size_t i = 1005; i < ROWS; i++) {
        times[2][i] += 3;
    }
    expect(read_times(times[2], ROWS), "0+1005 1005+995", "time jumps by 3 s at line 1007");
}

Test(records, lost_rows_and_a_change_of_rate_do_not_pass_as_jitter) {
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    static double times[3][ROWS];
    for (size_t i = 1; i < ROWS; i++) {
        times[0][i] = times[0][i - 1] + (i < ROWS / 2 ? 1 : 1.15);
        times[1][i] = times[1][i - 1] + 1 + gsl_ran_bernoulli(rng, 0.3);
        times[2][i] = times[2][i - 1] + (i % 100 ? 1 : 2);
    }
    gsl_rng_free(rng);
    expect(read_times(times[0], ROWS), "refused", "not evenly spaced");
    expect(read_times(times[1], ROWS), "refused", "not evenly spaced");
    ASSERT_MENTIONS(read_times(times[2], ROWS).said, "gives 20 records with 2000 of its 2000 rows");
}

Test(records, the_time_is_in_seconds_and_never_an_input) {
    static const char *const files[] = {
        "Time (ms),a,b\n0,1,2\n30000,2,3\n60000,1,4\n",
        "a,b,time_min\n1,2,0\n2,3,0.5\n1,4,1\n",
        "at,a,b,note\n23:59:30,1,2,x\n00:00:00,2,3,\n00:00:30,1,4,\n",
        "time,a,b\n45355.5,1,2\n45355.500347222,2,3\n45355.500694444,1,4\n",
        "0,1,2\n30,2,3\n60,1,4\n",
        "a,b,Ts,\n1,2,30,\n2,3,,\n1,4,,\n",
        "Date\tx\tx\nChannels\t2\nSamples\t3\t3\nX0\t0\t0\nY0\t0\t0\nDelta_X\t3,0E+1\t3,0E+1\n***"
        "End_of_Header*"
        "**\nX_"
        "Value\ta\tb\tComment\n\t1\t2\n\t2\t3\n\t1\t4\n",
    };
    for (size_t i = 0; i < NNL_COUNT(files); i++) {
        const reading found = read_log(files[i]);
        const nnl_dataset *data = &found.records.samples.data;
        expect(found, "0+3", "The sample time is 30 s");
        cr_assert(data->n_inputs == 1 && data->inputs[0][2] == 1 && data->targets[0][2] == 4, "%s",
                  files[i]);
    }
    cr_assert_eq(read_both("k,u,y\n0,1,2\n2,2,3\n", nullptr, "{time: k}", NAN).records.sample_time,
                 2);
    cr_assert(isnan(read_both("1,2\n2,3\n3,5\n", nullptr, "{inputs: 1}", NAN).records.sample_time));
}

Test(records, counters_and_notes_are_not_guessed_to_be_signals) {
    const char *text = "sample,volts,speed,user\n";
    for (int i = 0; i < 20; i++) {
        text = TEST_FORMAT("%s%d,%d,%d,JS\n", text, i, i % 2, i % 3);
    }
    expect(read_log(text), "0+20",
           "the last one, speed; --outputs names others. No column is named u, so the inputs are "
           "volts;");
}

Test(records, sample_times_and_units_must_agree) {
    const char *log = "t,u,y (V)\n0,1,2\n1,2,3\n2,1,4\n";
    expect(read_both(log, nullptr, "{a: 0}", 2), "refused",
           "1 s here, from column 1 (t), taken as seconds, but 2 s was given");
    expect(read_both(log, "t,u,y\n0,1,2\n3,2,3\n", "{a: 0}", NAN), "refused", "but 1 s in a.csv");
    expect(read_both(log, "u,y (mV)\n1,2\n2,3\n", "{a: 0}", NAN), "refused",
           "y is in mV here, but in V");
    cr_assert_eq(read_both(log, nullptr, "{a: 0}", 1.005).records.sample_time, 1.005);
    cr_assert_eq(read_both(log, nullptr, "{time: none}", 2).records.sample_time, 2);
    expect(read_both("1,1,2\n2,2,3\n3,1,4\n", nullptr, "{a: 0}", 0.1), "0+3", "");
}

Test(records, what_cannot_be_modelled_is_named) {
    expect(read_log("u,y\n1,2\n1,3\n"), "refused", "a.csv:2:1: column 1 (u) is 1 in every row");
    expect(read_log("u,y\n1,2\n2,2\n"), "refused", "a.csv:2:2: column 2 (y) is 2 in every row");
    expect(read_log("t,y\n0,2\n1,3\n"), "refused", "column 1 (t) is the time");
    expect(read_log("u,y\n1,2\n"), "refused", "too few rows");
    expect(read_log("u,y\n1,2\n2,\n3,4\n"), "refused", "column 2 (y) has no value at line 3");
    expect(read_log("u,y\n1,2\n2,ERR\n3,4\n4,5\n"), "refused", "a.csv:3:2: 'ERR' in column 2 (y)");
    expect(read_log("u,y\n1,\n2,\n"), "refused", "column 2 (y) has no value in any row");
}

Test(records, a_model_runs_on_rows_without_outputs) {
    const nnl_source *source = source_of("a.csv", "t,u,y\n0,1,7\n1,1,\n2,1,\n5,1,\n");
    nnl_pick picks[] = {
        {.name = "u", .column = 1}, {.name = "y", .column = 2}, {.name = "z", .column = NNL_NONE}};
    const nnl_selection selection = {.inputs = {picks, 1}, .outputs = {picks + 1, 2}};
    nnl_findings findings = {.arena = test_arena()};
    nnl_records records;
    nnl_error err;
    cr_assert_eq(nnl_records_to_run(source, &selection, nullptr, 1, &records, &findings, &err),
                 NNL_OK);
    const nnl_dataset *data = &records.samples.data;
    cr_assert(data->n_stretches == 2 && data->stretches[0].count == 3);
    cr_assert(data->targets[0][0] == 7 && isnan(data->targets[0][1]) && isnan(data->targets[1][0]));
    cr_assert_neq(nnl_records_to_run(source, &selection, nullptr, 2, &records, &findings, &err),
                  NNL_OK);
    ASSERT_MENTIONS(err.message, "but 2 s in the model");
}
