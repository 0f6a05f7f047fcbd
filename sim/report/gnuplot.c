#include "sim/report/gnuplot.h"

#include "core/file.h"
#include "core/process.h"
#include "core/text.h"
#include <string.h>
#include <unistd.h>

/* gnuplot reports success on a full disk. */
static bool is_whole(const char *path, nnl_arena *arena) {
    nnl_bytes svg;
    nnl_error unused;
    return nnl_file_read(path, NNL_MOST_FIGURE_MEGABYTES, &svg, arena, &unused) == NNL_OK &&
           strstr(svg.data, "</svg>");
}

const char *nnl_gnuplot_draw(nnl_figures figures, const char *folder, nnl_arena *arena) {
    const char **arguments = NNL_NEW(arena, const char *, figures.count + 3);
    arguments[0] = "gnuplot";
    arguments[1] = "--default-settings";
    for (size_t i = 0; i < figures.count; i++) {
        arguments[2 + i] = nnl_format(arena, "./%s.gp", figures.items[i].stem);
    }
    const nnl_process_end end =
        figures.count > 0 ? nnl_process_run(arguments, folder, arena) : (nnl_process_end){0};
    if (end.start_error != 0) {
        return nnl_format(arena,
                          "there are no figures, because gnuplot could not start (%s); install it, "
                          "on Debian or Ubuntu with 'apt-get install gnuplot-nox'",
                          strerror(end.start_error));
    }
    bool all_drawn = !end.last_words;
    for (size_t i = 0; i < figures.count; i++) {
        const char *path = nnl_format(arena, "%s/%s.svg", folder, figures.items[i].stem);
        if (!is_whole(path, arena)) {
            unlink(path);
            all_drawn = false;
        }
    }
    return all_drawn ? nullptr
                     : nnl_format(arena, "figures are missing, because gnuplot failed: %.300s",
                                  end.last_words ? end.last_words : "one is cut short");
}
