/* Trains a network on a curve, and identifies a model from a record. */
#include <nnloop/nnloop.h>

#include <math.h>
#include <stdio.h>

enum { ROWS = 400 };

int main(void) {
    double u[ROWS];
    double curve[ROWS];
    double y[ROWS] = {0};
    for (int k = 0; k < ROWS; k++) {
        u[k] = sin(0.002 * k * k);
        curve[k] = exp(u[k]);
        y[k] = k > 0 ? 0.8 * y[k - 1] + 0.4 * u[k - 1] : 0;
    }
    nnloop_error error;
    nnloop_data data = {.rows = ROWS, .n_inputs = 1, .n_outputs = 1, .inputs = u, .outputs = curve};
    nnloop_model *network = nnloop_train(&data, "network: {type: mlp, hidden: 4}", &error);
    data.outputs = y;
    nnloop_model *model = network ? nnloop_identify(&data, "model: arx", &error) : NULL;

    double root = 0;
    double gain = 0;
    if (model && nnloop_model_restart(model, &data, &error)) { /* from the end of the record */
        nnloop_model_step(network, &(double){0.5}, &root);
        for (int k = 0; k < 100; k++) {
            nnloop_model_step(model, &(double){1}, &gain);
        }
        printf("exp(0.5) is about %.4f, and the plant's gain %.4f\n", root, gain);
    } else {
        puts(error.message);
    }
    nnloop_free(model);
    nnloop_free(network);
    return !(fabs(root - exp(0.5)) < 1e-3 && fabs(gain - 2) < 1e-3);
}
