#include "sim/train/source.h"

#include "core/expr/equations.h"
#include "core/file.h"
#include "core/text.h"
#include "sim/sweep/plan.h"

static constexpr double MOST_GRID_CELLS = 1e8;

typedef struct {
    const nnl_node *columns, *rows, *grid, *equations;
} source_keys;

const nnl_param nnl_source_params[] = {
    NNL_NODE(source_keys, columns, 0, "The names of the cells of each row"),
    NNL_NODE(source_keys, rows, 0, "A list of lists, of numbers or the names of classes"),
    NNL_NODE(source_keys, grid, 0, "For each input: a list of values, or {from, to, count}"),
    NNL_NODE(source_keys, equations, 0, "Lines such as z = sin(x) * y; each adds a column"),
    {0},
};

nnl_table nnl_source_table(nnl_where at, size_t n_rows, size_t n_columns, nnl_arena *arena) {
    const nnl_table table = {
        .path = at.file,
        .columns = NNL_NEW(arena, nnl_column, n_columns),
        .n_columns = n_columns,
        .n_rows = n_rows,
        .lines = NNL_NEW(arena, int, n_rows),
    };
    for (size_t i = 0; i < n_columns; i++) {
        table.columns[i].values = NNL_NEW(arena, double, n_rows);
    }
    for (size_t i = 0; i < n_rows; i++) {
        table.lines[i] = at.line;
    }
    return table;
}

static nnl_status read_cell(const nnl_node *cell, const nnl_table *table, size_t row,
                            nnl_column *column, nnl_arena *arena, nnl_error *err) {
    const char *text = nullptr;
    nnl_error no_number;
    NNL_TRY(nnl_read_text(cell, column->name, &text, err));
    if (nnl_read_real(cell, column->name, (nnl_range)NNL_ANY, &column->values[row], arena,
                      &no_number) == NNL_OK) {
        column->n_numbers++;
        return NNL_OK;
    }
    column->values[row] = NAN;
    if (!column->first_text) {
        column->first_text = text;
        column->first_text_row = row;
        column->label_of = NNL_NEW(arena, uint16_t, table->n_rows);
    }
    size_t index = nnl_find_name(NNL_NAMES(column->labels, column->n_labels), text);
    if (index == NNL_NONE) {
        index = column->n_labels;
        *NNL_PUSH(arena, const char *, column->labels, column->n_labels) = text;
    }
    column->label_of[row] = (uint16_t)(index + 1);
    return index < NNL_MOST_LABELS
               ? NNL_OK
               : NNL_FAIL(err, cell->at, "a column has at most %d different words",
                          NNL_MOST_LABELS);
}

static nnl_status read_listed(const source_keys *keys, nnl_table *table, nnl_arena *arena,
                              nnl_error *err) {
    const size_t n_columns = nnl_node_length(keys->columns);
    const size_t n_rows = nnl_node_length(keys->rows);
    for (size_t i = 0; i < n_rows; i++) {
        const nnl_node *row = nnl_node_item(keys->rows, i);
        if (nnl_node_length(row) != n_columns) {
            return NNL_FAIL(err, row->at,
                            "each row is a list with a cell for each of the %zu columns",
                            n_columns);
        }
    }
    *table = nnl_source_table(keys->rows->at, n_rows, n_columns, arena);
    for (size_t j = 0; j < n_columns; j++) {
        nnl_column *column = &table->columns[j];
        NNL_TRY(
            nnl_read_text(nnl_node_item(keys->columns, j), "a column's name", &column->name, err));
        for (size_t i = 0; i < n_rows; i++) {
            const nnl_node *row = nnl_node_item(keys->rows, i);
            table->lines[i] = row->at.line;
            NNL_TRY(read_cell(nnl_node_item(row, j), table, i, column, arena, err));
        }
    }
    return NNL_OK;
}

static nnl_status read_axes(const nnl_node *grid, nnl_vector *axes, nnl_arena *arena,
                            nnl_error *err) {
    for (size_t i = 0; i < grid->count; i++) {
        nnl_axis axis = {.path = grid->entries[i].key};
        NNL_TRY(nnl_axis_read_values(grid->entries[i].value, &axis, arena, err));
        axes[i] = (nnl_vector){axis.count, axis.numbers};
        if (axis.listed) {
            NNL_TRY(
                nnl_read_vector(axis.listed, axis.path, (nnl_range)NNL_ANY, &axes[i], arena, err));
        }
    }
    return NNL_OK;
}

/* The last axis runs fastest. The axes are the first symbols, so each symbol is a column. */
static nnl_status fill_grid(const nnl_equations *system, const nnl_vector *axes, size_t n_axes,
                            const nnl_table *table, nnl_arena *arena, nnl_error *err) {
    nnl_exprs values = {0};
    for (size_t i = 0; i < system->count; i++) {
        nnl_exprs_add(&values, nnl_symbol_now(&system->symbols[i]), arena);
        table->columns[i].name = system->symbols[i].name;
        table->columns[i].n_numbers = table->n_rows;
    }
    const nnl_exprs variables = {values.items, n_axes};
    if (nnl_graph_needed(system->graph, values)[system->t]) {
        return NNL_FAIL(err, system->symbols[n_axes].at,
                        "generated data has no time; add t to the grid");
    }
    const nnl_program program = nnl_compile(system->graph, variables, (nnl_exprs){0}, values);
    double *registers = NNL_NEW(arena, double, program.n_registers);
    double *results = NNL_NEW(arena, double, values.count);
    nnl_program_setup(&program, registers);
    for (size_t row = 0; row < table->n_rows; row++) {
        for (size_t i = n_axes, rest = row; i-- > 0; rest /= axes[i].count) {
            registers[i] = axes[i].values[rest % axes[i].count];
        }
        nnl_program_run(&program, registers, results);
        for (size_t i = 0; i < values.count; i++) {
            if (!isfinite(results[i])) {
                return NNL_FAIL(err, system->symbols[i].at,
                                "%s is not a finite number at point %zu, where %s = %g; guard it "
                                "with if(...)",
                                system->symbols[i].name, row + 1, system->symbols[0].name,
                                results[0]);
            }
            table->columns[i].values[row] = results[i];
        }
    }
    return NNL_OK;
}

static nnl_status generate(const source_keys *keys, nnl_source *source, nnl_arena *arena,
                           nnl_error *err) {
    const nnl_node *grid = keys->grid;
    nnl_vector *axes = NNL_NEW(arena, nnl_vector, grid->count);
    NNL_TRY(read_axes(grid, axes, arena, err));
    const nnl_equations_source text = {.equations = keys->equations,
                                       .given = NNL_NAMES(grid->entries, grid->count),
                                       .given_kind = "an axis of the grid"};
    nnl_equations system;
    NNL_TRY(nnl_equations_read(&text, &system, arena, err));
    for (size_t i = 0; i < system.count; i++) {
        if (nnl_symbol_is_state(&system.symbols[i])) {
            return NNL_FAIL(err, system.symbols[i].at,
                            "generated data has no states; write lines such as z = sin(x)");
        }
    }
    double rows = 1;
    for (size_t i = 0; i < grid->count; i++) {
        rows *= (double)axes[i].count;
    }
    if (rows * (double)system.count > MOST_GRID_CELLS) {
        return NNL_FAIL(err, grid->at, "%g points of %zu values are over the limit of %g values",
                        rows, system.count, MOST_GRID_CELLS);
    }
    source->name = "generated";
    source->n_axes = grid->count;
    source->table = nnl_source_table(grid->at, (size_t)rows, system.count, arena);
    return fill_grid(&system, axes, grid->count, &source->table, arena, err);
}

nnl_status nnl_source_read(const nnl_node *node, nnl_source *source, nnl_arena *arena,
                           nnl_error *err) {
    *source = (nnl_source){.name = node->kind == NNL_SCALAR ? node->text : "listed"};
    if (node->kind == NNL_SCALAR) {
        return nnl_table_read(nnl_path_from(node->at, node->text, arena), &source->table, arena,
                              err);
    }
    source_keys keys = {0};
    if (node->kind == NNL_MAP) {
        NNL_TRY(nnl_params_read(node, "data", nnl_source_params, &keys, arena, err));
    }
    if (keys.rows && nnl_node_length(keys.rows) > 0 && nnl_node_length(keys.columns) > 0 &&
        !keys.grid && !keys.equations) {
        return read_listed(&keys, &source->table, arena, err);
    }
    if (nnl_node_is(keys.grid, NNL_MAP) && keys.grid->count > 0 && keys.equations &&
        !keys.columns && !keys.rows) {
        return generate(&keys, source, arena, err);
    }
    return NNL_FAIL(err, node->at,
                    "data is a file's name, {columns: [...], rows: [[...], ...]} or "
                    "{grid: {x: ...}, equations: ...}");
}
