/* The words that mark a model's node: at the end of its name, as in "Stairs-guide", or in its
 * custom property "foothold". */
#ifndef FH_TOOLS_LEVEL_NODE_MARKS_H
#define FH_TOOLS_LEVEL_NODE_MARKS_H

#include "tools/level/entity.h"

typedef struct fh_node_marks {
    bool has_kind;
    fh_import_kind kind;
    unsigned traits;
} fh_node_marks;

/* Takes the marks off the name, in place. A number such as Blender's ".001" stays. */
fh_node_marks fh_marks_from_name(char *name);
/* Adds to `marks`. An unknown word is an error. */
bool fh_marks_from_words(const char *words, fh_node_marks *marks, fh_error *error);

#endif
