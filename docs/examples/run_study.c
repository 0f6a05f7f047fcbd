/* usage: run_study SCENARIO FOLDER
 * Runs a scenario with a report, and then follows one of its loops sample by sample. */
#include <nnloop/nnloop.h>

#include <math.h>
#include <stdio.h>

int main(int argc, char **argv) {
    nnloop_error error = {"usage: run_study SCENARIO FOLDER"};
    nnloop_scenario *scenario = argc == 3 ? nnloop_scenario_load(argv[1], NULL, &error) : NULL;
    nnloop_results *results = scenario ? nnloop_run(scenario, argv[2], &error) : NULL;
    nnloop_loop *loop = results ? nnloop_loop_new(scenario, "mrac", &error) : NULL;
    const bool passes = loop && nnloop_results_pass(results);
    if (loop) {
        double steepest = 0;
        while (nnloop_loop_step(loop)) {
            steepest = fmax(steepest, fabs(nnloop_loop_value(loop, "phi")));
        }
        printf("RMSE %.4g m, and the pole leans by %.3g rad at most\n",
               nnloop_results_number(results, "controllers.mrac.outputs.x.rmse"), steepest);
    } else {
        puts(error.message);
    }
    nnloop_free(loop);
    nnloop_free(results);
    nnloop_free(scenario);
    return !passes;
}
