/* A controller from a scenario, in a loop of your own. The real lag is twice as strong as the one
 * that the controller was designed for. */
#include <nnloop/nnloop.h>

#include <math.h>
#include <stdio.h>

static const char yaml[] = "sample_time: 0.1\n"
                           "duration: 60\n"
                           "plant: {type: transfer_function, num: [1], den: [2, 1]}\n"
                           "reference: {type: steps, levels: [1, -1], hold: 10}\n"
                           "actuator: {min: -5, max: 5}\n"
                           "controllers: {mine: {type: nn_pid}}\n";

int main(void) {
    nnloop_error error;
    nnloop_scenario *scenario = nnloop_scenario_parse(yaml, NULL, &error);
    nnloop_controller *controller =
        scenario ? nnloop_controller_new(scenario, "mine", &error) : NULL;
    const double reference = 0.8;
    double y = 0;
    for (int k = 0; controller && k < 300; k++) {
        double u = 0;
        nnloop_controller_step(controller, &y, &reference, &u);
        y += (2 * u - y) * (1 - exp(-0.1 / 2));
    }
    printf("%s y = %.4f\n", controller ? "After 30 s" : error.message, y);
    nnloop_free(controller);
    nnloop_free(scenario);
    return !(fabs(y - reference) < 0.01);
}
