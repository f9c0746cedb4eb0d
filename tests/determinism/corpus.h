/* The recorded inputs, orders and changes that every build plays. */
#ifndef FH_TESTS_DETERMINISM_CORPUS_H
#define FH_TESTS_DETERMINISM_CORPUS_H

#include "shared/base/json.h"
#include "shared/schema/registry.h"

enum { CORPUS_MAX_SCRIPTS = 64, CORPUS_MAX_WANDERERS = 64, CORPUS_MAX_CUES = 1024 };

typedef enum cue_kind { CUE_INPUT, CUE_ORDER, CUE_TARGET, CUE_SET, CUE_SOLID, CUE_GUIDE } cue_kind;

typedef struct cue {
    cue_kind kind;
    int pawn;
    double at;
    fh_input input;
    fh_order order;
    fh_data_memory data;
    bool cancels_last; /* the order's data is the handle of the pawn's last order */
    fh_point target;
    const char *name, *value; /* of a setting, a solid or a guide */
    bool enabled;
} cue;

typedef struct corpus {
    fh_json_file *file;
    fh_rules *rules;
    fh_level *level;
    double seconds;
    fh_place starts[CORPUS_MAX_SCRIPTS];
    int script_count;
    int wanderer_count; /* further pawns, which steer by a seed and borrow the scripts' cues */
    cue cues[CORPUS_MAX_CUES];
    int cue_count;
} corpus;

/* From corpus.json and level.json in a folder. */
corpus *corpus_read(const char *folder, fh_error *error);
void corpus_destroy(corpus *self);

#endif
