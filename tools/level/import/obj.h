/* The syntax of OBJ files and their materials. Assimp is not used for them: it names no lines,
 * skips a vertex that it cannot read, and takes time and memory as the square of the objects. */
#ifndef FH_TOOLS_LEVEL_OBJ_H
#define FH_TOOLS_LEVEL_OBJ_H

#include "tools/level/import/import.h"

/* A face, or a line through its corners. */
typedef struct fh_obj_element {
    int first_corner;
    int count; /* negative for a line */
} fh_obj_element;

/* Elements in a row that share their names. A name points into the text, or is NULL. Each `o` or
 * `g` gives a new pointer. */
typedef struct fh_obj_run {
    const char *object, *group, *material;
    int first_element, element_count;
    uint32_t color;
} fh_obj_run;

/* Starts zeroed. */
typedef struct fh_obj {
    fh_list vertices; /* in the file's own units and axes */
    fh_list corners;  /* int indices of vertices, from 0 */
    fh_list elements, runs;
    fh_list libraries; /* the names of material files */
} fh_obj;

/* `text` ends with a zero, and is changed. Errors start with the path. Free the result either way.
 */
bool fh_obj_parse(const char *path, char *text, size_t size, fh_obj *obj, fh_error *error);
/* Reads the material files, and gives each run its colour. A missing file is only logged. */
bool fh_obj_paint(fh_obj *obj, const char *path, fh_logger logger, fh_error *error);
void fh_obj_free(fh_obj *obj);

/* Copies one statement without its comment, extra blanks or line break, and ends it with a zero.
 * Returns where the next one starts. `out` may be at or before `in`. */
const char *fh_obj_copy_statement(const char *in, char *out, int *line);
/* What follows the keyword, or NULL if the statement is another. */
const char *fh_obj_arguments(const char *statement, const char *keyword);

#endif
