/* One description of each struct serves both ways: a field goes into the JSON, or comes out of it.
 */
#include "sim/report/atlas.h"

#include "core/file.h"
#include "core/json.h"
#include "core/text.h"

#define FORMAT "nnloop figures"
enum { VERSION = 1, MOST_MEGABYTES = 64, MOST_COLUMNS = 1000000 };

typedef struct {
    bool reads, is_damaged;
    nnl_arena *arena;
} channel;

static void text(channel *self, json_t *json, const char *key, const char **value) {
    if (self->reads) {
        *value = json_string_value(json_object_get(json, key));
    } else if (*value) {
        json_object_set_new(json, key, json_string(*value));
    }
}

/* One that must be there. Where it names a file, it cannot leave the folder. */
static void name(channel *self, json_t *json, const char *key, const char **value, bool is_file) {
    text(self, json, key, value);
    self->is_damaged |= !*value || (is_file && (strchr(*value, '/') || **value == '.' || !**value));
}

/* JSON has no infinity, so what is missing stands for `absent`. */
static void real(channel *self, json_t *json, const char *key, double *value, double absent) {
    if (self->reads) {
        *value = json_is_number(json_object_get(json, key))
                     ? json_number_value(json_object_get(json, key))
                     : absent;
    } else if (isfinite(*value) && *value != absent) {
        json_object_set_new(json, key, json_real(*value));
    }
}

static size_t whole(channel *self, json_t *json, const char *key, size_t value, size_t most) {
    double number = (double)value;
    real(self, json, key, &number, 0);
    self->is_damaged |= number < 0 || number > (double)most;
    return !self->reads ? value : self->is_damaged ? 0 : (size_t)number;
}

#define WHOLE(object, field, most) \
    ((object)->field = (typeof((object)->field))whole(self, json, #field, (object)->field, most))
#define FLAG(object, field) WHOLE(object, field, 1)
#define RANGE(key, range)                                  \
    (real(self, json, key "_low", &(range).low, INFINITY), \
     real(self, json, key "_high", &(range).high, -INFINITY))

/* Returns the array, which it grows if it reads, so that more may be pushed. */
static void *list(channel *self, json_t *json, const char *key, const void *items, size_t *count,
                  size_t size, void (*item)(channel *self, json_t *json, void *object)) {
    if (self->reads) {
        *count = json_array_size(json_object_get(json, key));
    } else {
        json_object_set_new(json, key, json_array());
    }
    json_t *array = json_object_get(json, key);
    for (size_t i = 0; i < *count; i++) {
        if (self->reads) {
            items = nnl_grow(self->arena, (void *)items, i, size);
        } else {
            json_array_append_new(array, json_object());
        }
        item(self, json_array_get(array, i), (char *)items + i * size);
    }
    return (void *)items;
}

#define LIST(object, field, count, item)                                           \
    ((object)->field = list(self, json, #field, (object)->field, &(object)->count, \
                            sizeof *(object)->field, item))

static void mark(channel *self, json_t *json, void *object) {
    real(self, json, "at", object, 0);
}

static void curve(channel *self, json_t *json, void *object) {
    nnl_curve *it = object;
    text(self, json, "title", &it->title);
    name(self, json, "file", &it->file, true);
    WHOLE(it, x_column, MOST_COLUMNS);
    WHOLE(it, y_column, MOST_COLUMNS);
    WHOLE(it, stroke, NNL_TARGET);
    WHOLE(it, colour, MOST_COLUMNS);
}

static void panel(channel *self, json_t *json, void *object) {
    nnl_panel *it = object;
    name(self, json, "name", &it->name, false);
    text(self, json, "unit", &it->unit);
    RANGE("range", it->range);
    RANGE("bounds", it->bounds);
    FLAG(it, is_logarithmic);
    LIST(it, curves, n_curves, curve);
}

static void surface(channel *self, json_t *json, nnl_surface *it) {
    name(self, json, "surface_file", &it->file, true);
    name(self, json, "surface_name", &it->name, false);
    WHOLE(it, view, NNL_CELLS);
    WHOLE(it, column, MOST_COLUMNS);
    RANGE("scale", it->scale.range);
    FLAG(it, scale.is_logarithmic);
}

static void figure(channel *self, json_t *json, void *object) {
    nnl_figure *it = object;
    name(self, json, "stem", &it->stem, true);
    name(self, json, "caption", &it->caption, false);
    name(self, json, "x_label", &it->x_label, false);
    RANGE("x", it->x_range);
    FLAG(it, is_x_logarithmic);
    FLAG(it, is_tall);
    FLAG(it, is_drawn);
    if (it->surface.file || json_object_get(json, "surface_file")) {
        surface(self, json, &it->surface);
    }
    LIST(it, marks, n_marks, mark);
    LIST(it, panels, n_panels, panel);
    self->is_damaged |= it->n_panels == 0 && !it->is_drawn;
}

static void run(channel *self, json_t *json, void *object) {
    struct nnl_trace_info *it = object;
    name(self, json, "name", &it->name, true);
    text(self, json, "title", &it->title);
    FLAG(it, is_ok);
    FLAG(it, has_rows);
}

static void trace_signal(channel *self, json_t *json, void *object) {
    struct nnl_trace_signal *it = object;
    name(self, json, "name", &it->name, false);
    text(self, json, "unit", &it->unit);
    RANGE("bounds", it->bounds);
    FLAG(it, is_held);
}

static void atlas(channel *self, json_t *json, nnl_figures *it) {
    LIST(it, items, count, figure);
    text(self, json, "time_unit", &it->traces.time_unit);
    LIST(&it->traces, runs, n_runs, run);
    LIST(&it->traces, signals, n_signals, trace_signal);
    LIST(&it->traces, marks, n_marks, mark);
}

const char *nnl_atlas_text(const nnl_figures *figures, nnl_arena *arena) {
    json_t *json =
        nnl_json_own(arena, json_pack("{s:s, s:i}", "format", FORMAT, "version", VERSION));
    nnl_figures copy = *figures;
    atlas(&(channel){.arena = arena}, json, &copy);
    return nnl_json_text(json, JSON_COMPACT, arena);
}

nnl_status nnl_atlas_read(const char *path, nnl_figures *figures, nnl_arena *arena,
                          nnl_error *err) {
    channel self = {.reads = true, .arena = arena};
    nnl_bytes bytes;
    NNL_TRY(nnl_file_read(path, MOST_MEGABYTES, &bytes, arena, err));
    json_t *json = json_loadb(bytes.data, bytes.size, 0, nullptr);
    *figures = (nnl_figures){0};
    if (json) {
        atlas(&self, nnl_json_own(arena, json), figures);
    }
    if (json_integer_value(json_object_get(json, "version")) != VERSION || self.is_damaged) {
        return NNL_FAIL(err, NNL_IN_FILE(path),
                        "it is damaged, or from a later nnloop; run the study again");
    }
    return NNL_OK;
}
