#include "sim/report/canvas.h"

#include "core/text.h"

/* On paper the font has 8 points. */
static constexpr double INCH = 25.4;
static constexpr double UNIT = 8 * INCH / 72 / 13; /* mm */
enum { DOTS_AN_INCH = 300, TAIL_BYTES = 256 };

const char *const nnl_figure_format_names[NNL_FIGURE_FORMATS] = {"svg", "png", "pdf", "tikz"};

double nnl_canvas_width(nnl_canvas self) {
    return self.millimetres > 0 ? self.millimetres / UNIT : NNL_SCREEN_WIDTH;
}

/* The Cairo terminals take a font of 1 point as 4/3 of their own unit, a pixel or a point. */
void nnl_canvas_write_terminal(nnl_canvas self, nnl_figure_format format, double height,
                               FILE *file) {
    const double width = nnl_canvas_width(self);
    const double dots = UNIT / INCH * DOTS_AN_INCH;
    const double points = UNIT / INCH * 72;
    switch (format) {
    case NNL_SVG:
        nnl_write(file,
                  "set terminal svg size %.0f,%.0f dynamic noenhanced font 'sans-serif,13' "
                  "background rgb 'white'\n",
                  width, height);
        break;
    case NNL_PNG:
        nnl_write(file,
                  "set terminal pngcairo size %.0f,%.0f noenhanced font 'Sans,13' fontscale %.4f "
                  "linewidth %.4f dashlength 2 pointscale %.4f\n",
                  width * dots, height * dots, 0.75 * dots, dots, dots);
        break;
    case NNL_PDF:
        nnl_write(file,
                  "set terminal pdfcairo size %.4fcm,%.4fcm noenhanced font 'Sans,13' fontscale "
                  "%.4f linewidth %.4f dashlength 2 pointscale %.4f\n",
                  width * UNIT / 10, height * UNIT / 10, 0.75 * points, 2 * points, points);
        break;
    case NNL_TIKZ:
        nnl_write(file,
                  "set terminal tikz size %.4fcm,%.4fcm charsize %.4fcm,%.4fcm font "
                  "'\\fontsize{8}{9.6}\\selectfont' createstyle\n",
                  width * UNIT / 10, height * UNIT / 10, 0.8 * UNIT, 1.6 * UNIT);
        break;
    }
}

bool nnl_figure_is_whole(const char *path, nnl_figure_format format) {
    static const char *const endings[] = {"</svg>", "IEND", "%%EOF", "\\end{tikzpicture}"};
    char tail[TAIL_BYTES];
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    const size_t size =
        fseek(file, -TAIL_BYTES, SEEK_END) == 0 ? fread(tail, 1, sizeof tail, file) : 0;
    return fclose(file) == 0 && memmem(tail, size, endings[format], strlen(endings[format]));
}
