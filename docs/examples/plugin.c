/* A plant and a controller of your own:
 *
 *     cc -shared -fPIC plugin.c -o plugin.so
 *     nnloop --plugin plugin.so run plugin.yaml                                                  */
#include <nnloop/types.h>

enum { LOSS, CAPACITY };

static void heat(const double *p, double t, const double *x, const double *u, double *dx) {
    (void)t;
    dx[0] = (u[0] - p[LOSS] * x[0]) / p[CAPACITY];
}

static const nnloop_plant_type plants[] = {
    {
        .name = "oven",
        .summary = "A heated block",
        .parameters = (const nnloop_parameter[]){{"loss", 2, 0, 100, "W/K", "To the room"},
                                                 {"capacity", 50, 1, 1e6, "J/K", "Of the block"},
                                                 {0}},
        .states = (const nnloop_signal[]){{.name = "T", .unit = "K", .is_output = true}, {0}},
        .inputs = (const nnloop_signal[]){{.name = "power", .unit = "W"}, {0}},
        .rates = heat,
    },
    {0},
};

enum { BAND, POWER };

static void switch_heater(void *memory, const nnloop_sample *in, double *command) {
    bool *is_on = memory;
    const double half_band = in->parameters[BAND] / 2;
    *is_on = in->measured[0] < in->setpoint[0] + (*is_on ? half_band : -half_band);
    command[0] = *is_on ? in->parameters[POWER] : 0;
}

static const nnloop_controller_type controllers[] = {
    {
        .name = "thermostat",
        .summary = "On and off, with hysteresis",
        .parameters = (const nnloop_parameter[]){{"band", 1, 0, 100, "K", "From on to off"},
                                                 {"power", 100, 0, 1e6, "W", "While it is on"},
                                                 {0}},
        .n_outputs = 1,
        .n_inputs = 1,
        .memory_size = sizeof(bool),
        .step = switch_heater,
    },
    {0},
};

const nnloop_types nnloop_plugin = {NNLOOP_TYPES_VERSION, plants, controllers};
