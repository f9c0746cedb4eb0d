#include "tests/support/drawing.h"

#include <string.h>

static void line(void *user, fh_point from, fh_point to, uint32_t color) {
    (void)from, (void)to, (void)color;
    ((fh_drawing *)user)->lines++;
}

static void triangle(void *user, const fh_point corners[3], uint32_t color) {
    (void)corners, (void)color;
    ((fh_drawing *)user)->triangles++;
}

static void label(void *user, fh_point at, const char *text, uint32_t color) {
    (void)at, (void)color;
    fh_drawing *drawing = user;
    (void)snprintf(drawing->label, sizeof drawing->label, "%s", text);
}

static void fact(void *user, const char *name, const char *value, uint32_t color) {
    (void)color;
    fh_drawing *drawing = user;
    size_t used = strlen(drawing->facts);
    (void)snprintf(drawing->facts + used, sizeof drawing->facts - used, "%s: %s\n", name, value);
}

static void plot(void *user, const fh_debug_plot *plotted) {
    fh_drawing *drawing = user;
    fact(user, plotted->name, plotted->reading, plotted->color);
    float *peak = &drawing->peaks[drawing->plots++ % FH_COUNT(drawing->peaks)];
    for (int i = 0; i < plotted->count; i++) {
        cr_assert(plotted->samples[i] >= 0 && plotted->samples[i] <= plotted->top);
        *peak = fh_max(*peak, plotted->samples[i]);
    }
}

fh_debug_draw fh_drawing_callbacks(fh_drawing *drawing) {
    return (fh_debug_draw){line, triangle, label, fact, plot, drawing};
}

bool fh_drawing_says(const fh_drawing *drawing, const char *name, const char *start) {
    char wanted[256];
    (void)snprintf(wanted, sizeof wanted, "%s: %s", name, start);
    return strstr(drawing->facts, wanted);
}
