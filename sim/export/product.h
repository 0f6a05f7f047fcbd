/* An export in the making: what a controller's and a model's have in common. */
#ifndef NNL_SIM_EXPORT_PRODUCT_H
#define NNL_SIM_EXPORT_PRODUCT_H

#include "sim/export/export.h"
#include "sim/export/listing.h"
#include "sim/report/folder.h"

typedef struct {
    const char *name, *unit; /* the second may be nullptr */
    double start;            /* for an FMU */
} nnl_port;

/* An array of signals that the exported functions take or give. */
typedef struct {
    const char *role;   /* MEASURED, as in the header's names */
    const char *suffix; /* of each signal's name in an FMU */
    enum { NNL_PORTS_IN, NNL_PORTS_OUT, NNL_PORTS_ASIDE } flow;
    nnl_port *items;
    size_t count;
} nnl_ports;

enum { NNL_MOST_PORT_GROUPS = 4, NNL_MOST_RECORDED = 100000 /* numbers */ };

typedef struct {
    const nnl_export_options *options;
    const char *kind;        /* "controller" or "model", which picks the templates */
    const char *name;        /* a C identifier */
    const char *description; /* one line */
    double sample_time;      /* or NaN */
    nnl_ports ports[NNL_MOST_PORT_GROUPS];
    size_t head_bytes, n_reals; /* of an instance */
    nnl_scribe constants, record;
    /* What stands for @KEY@ in a template. */
    struct nnl_blank {
        const char *key, *text;
    } *blanks;
    size_t n_blanks;
    const char **sources; /* the C files of its step parts */
    size_t n_sources;
    nnl_folder *folder;
    nnl_arena *arena;
} nnl_product;

nnl_product nnl_product_new(const char *kind, const nnl_export_options *options, nnl_arena *arena);

void nnl_product_fill(nnl_product *self, const char *key, const char *text);
void nnl_product_fill_count(nnl_product *self, const char *key, size_t count);

/* Adds an array to the recorded run, and makes @KEY@ its name. */
void nnl_product_record(nnl_product *self, const char *key, const double *values, size_t count);

/* A file of sim/export/templates/ with its blanks filled. */
const char *nnl_product_expand(const nnl_product *self, const char *template);

nnl_status nnl_product_write(const nnl_product *self, const char *file_name, const char *text,
                             nnl_error *err);

/* Writes the whole folder. */
nnl_status nnl_product_publish(nnl_product *self, nnl_findings *findings, nnl_error *err);

/* The parts of that. The first fills INCLUDES, SOURCES and RENAMES. */
nnl_status nnl_product_copy_steps(nnl_product *self, nnl_error *err);
nnl_status nnl_product_make_fmu(nnl_product *self, nnl_error *err);

/* A name of the ports that no other of them has, made of letters, digits and _. */
const char *nnl_port_identifier(const nnl_ports *ports, size_t index, nnl_arena *arena);

#endif
