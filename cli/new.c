#include "cli/command.h"
#include "core/text.h"
#include <errno.h>
#include <unistd.h>

static const char starter[] =
    "# Run this with 'nnloop run FILE'. 'nnloop describe scenario' lists every key.\n"
    "title: A pendulum that gets heavier\n"
    "sample_time: 0.01\n"
    "duration: 60\n"
    "plant:\n"
    "  type: equations\n"
    "  params: {g: 10, b: 2}\n"
    "  inputs: [u]\n"
    "  equations: |\n"
    "    q' = w\n"
    "    w' = u - g*sin(q) - b*w\n"
    "  outputs: [q]\n"
    "reference: {type: steps, levels: [0.5, -0.5], hold: 5}\n"
    "reference_model: {num: [9], den: [1, 6, 9]}\n"
    "actuator: {min: -30, max: 30}\n"
    "sensor: {noise: 0.001}\n"
    "events:\n"
    "  - {at: 20, set: {g: 20}}\n"
    "score_from: 30\n"
    "controllers:\n"
    "  pid: {type: pid, kp: 50, ki: 50, kd: 8}\n"
    "  mrac: {type: nn_mrac}\n"
    "require:\n"
    "  - mrac.q.rmse < 0.5 * pid.q.rmse\n"
    "sweep:\n"
    "  grid: {plant.params.g: {from: 5, to: 15, count: 32}}\n";

static nnl_status run(invocation *call, nnl_error *err) {
    const char *path = call->operand;
    if (!path) {
        nnl_write(stdout, "%s", starter);
        return NNL_OK;
    }
    FILE *file = fopen(path, "wxe");
    if (!file) {
        return errno == EEXIST ? NNL_FAIL(err, NNL_IN_FILE(path),
                                          "the file exists, and stays; choose another name")
                               : NNL_FAIL_IO(err, path, "write");
    }
    nnl_write(file, "%s", starter);
    if (fclose(file) != 0) {
        nnl_error_from_errno(err, path, "write");
        unlink(path);
        return NNL_IO_ERROR;
    }
    nnl_write(stdout, "Wrote %s. Run it with: nnloop run %s\n", path, path);
    return NNL_OK;
}

const command new_command = {
    .name = "new",
    .operand = "[FILE]",
    .summary = "Prints a starter scenario, or writes it to a new file",
    .run = run,
};
