#include "cli/command.h"
#include "core/config/emit.h"
#include "core/config/yaml.h"
#include "core/file.h"
#include "core/resources.h"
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

#define SHIPPED "scenarios/"

typedef struct {
    const char *example;
    bool examples;
} flags;

static const nnl_param options[] = {
    NNL_PARAM(NNL_PARAM_TEXT, flags, example, 0, .unit = "NAME",
              .help = "A shipped scenario or study in place of the starter, as in cartpole"),
    NNL_FLAG(flags, examples, false, "Lists those"),
    {0},
};

static nnl_names example_names(nnl_arena *arena) {
    const char **names = nullptr;
    size_t count = 0;
    for (const nnl_resource *next = nnl_resources; next->path; next++) {
        if (nnl_starts_with(next->path, SHIPPED)) {
            const char *name = next->path + strlen(SHIPPED);
            *NNL_PUSH(arena, const char *, names, count) =
                nnl_substring(arena, name, strcspn(name, "."));
        }
    }
    return NNL_NAMES(names, count);
}

/* With what it extends merged in, so that it stands alone. */
static nnl_status load_example(const char *path, const nnl_node **root, bool *is_merged,
                               nnl_arena *arena, nnl_error *err) {
    const char *text = nnl_resource_text(path);
    NNL_TRY(nnl_yaml_parse(text, strlen(text), (nnl_where){path, 1, 1}, root, arena, err));
    const nnl_node *extends = nnl_node_get(*root, "extends");
    if (extends) {
        const nnl_node *base = nullptr;
        NNL_TRY(load_example(nnl_starts_with(extends->text, "../")
                                 ? nnl_format(arena, SHIPPED "%s", extends->text + strlen("../"))
                                 : nnl_path_from(extends->at, extends->text, arena),
                             &base, is_merged, arena, err));
        NNL_TRY(nnl_node_set(root, "extends", NNL_NEW(arena, nnl_node, 1), arena, err));
        *root = nnl_node_merge(base, *root, arena);
        *is_merged = true;
    }
    return NNL_OK;
}

static nnl_status example_text(const char *name, const char **text, nnl_arena *arena,
                               nnl_error *err) {
    const char *path = nnl_format(arena, SHIPPED "%.*s.yaml", (int)strcspn(name, "."), name);
    const nnl_node *root = nullptr;
    bool is_merged = false;
    *text = nnl_resource_text(path);
    if (!*text) {
        return NNL_FAIL_UNKNOWN(err, NNL_IN_FILE("--example"), "example", name,
                                example_names(arena));
    }
    NNL_TRY(load_example(path, &root, &is_merged, arena, err));
    *text = is_merged ? nnl_yaml_text(root, false, arena) : *text;
    return NNL_OK;
}

static nnl_status run(invocation *call, nnl_error *err) {
    const flags *given = call->options;
    const char *path = call->operand;
    const char *text = starter;
    if (given->examples) {
        const nnl_names names = example_names(call->arena);
        for (size_t i = 0; i < names.count; i++) {
            nnl_write(stdout, "%s\n", nnl_name_at(names, i));
        }
        return NNL_OK;
    }
    NNL_TRY(given->example ? example_text(given->example, &text, call->arena, err) : NNL_OK);
    if (!path) {
        nnl_write(stdout, "%s", text);
        return NNL_OK;
    }
    FILE *file = fopen(path, "wxe");
    if (!file) {
        return errno == EEXIST ? NNL_FAIL(err, NNL_IN_FILE(path),
                                          "the file exists, and stays; choose another name")
                               : NNL_FAIL_IO(err, path, "write");
    }
    nnl_write(file, "%s", text);
    if (fclose(file) != 0) {
        nnl_error_from_errno(err, path, "write");
        unlink(path);
        return NNL_IO_ERROR;
    }
    const char *from = given->example ? given->example : "";
    nnl_write(stdout, "Wrote %s. Run it with: nnloop %s %s\n", path,
              !strstr(text, "\ndata:")             ? "run"
              : nnl_starts_with(from, "networks/") ? "train"
                                                   : "identify",
              path);
    return NNL_OK;
}

const command new_command = {
    .name = "new",
    .operand = "[FILE]",
    .summary = "Prints a starter scenario, or writes it to a new file",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
