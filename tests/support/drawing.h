/* A record of what the debug-draw callbacks were given. */
#ifndef FH_TESTS_DRAWING_H
#define FH_TESTS_DRAWING_H

#include <criterion/criterion.h>
#include <foothold/debug.h>
#include <stdio.h>

typedef struct fh_drawing {
    int lines, triangles, plots;
    char label[160];  /* the last */
    char facts[2048]; /* "name: value", a line each; plots too */
    float peaks[8];   /* of each plot */
} fh_drawing;

fh_debug_draw fh_drawing_callbacks(fh_drawing *drawing);
/* Whether a fact of that name starts so. */
bool fh_drawing_says(const fh_drawing *drawing, const char *name, const char *start);

#define fh_assert_fact(drawing, name, start)                                                       \
    cr_assert(fh_drawing_says(&(drawing), name, start), "no \"%s: %s\" in:\n%s", name, start,      \
              (drawing).facts)

#endif
