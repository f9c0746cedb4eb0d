/* `level check --explore`: searches a level with the real mover, and reports what is wrong with it.
 *
 * A step is a pure function of a few words, so a state can be saved and tried again with other
 * input. The search (search.h) builds a graph of the places where a pawn comes to rest. Its
 * strongly connected components (areas.h) suggest traps, which a denser search then tries to escape
 * (confirm.h). What remains becomes findings (findings.h), each with a scenario (route.h). */
#ifndef FH_EXPLORE_EXPLORE_H
#define FH_EXPLORE_EXPLORE_H

#include "tools/level/explore/findings.h"

typedef struct fh_explore_def {
    const fh_level *level;
    const char *level_path; /* for the scenarios; NULL for the level that needs none */
    uint64_t seed;
    double effort;                                     /* 1 is the usual number of steps */
    void (*progress)(const char *stage, double share); /* may be NULL */
} fh_explore_def;

typedef struct fh_exploration {
    fh_explore_def def;
    fh_level_search search;
    fh_areas areas;
    fh_findings findings;
    bool is_complete; /* every place that was found has been walked and jumped from */
} fh_exploration;

/* With the program's game. It is NULL only for want of memory. */
fh_exploration *fh_explore(const fh_explore_def *def, fh_error *error);
void fh_exploration_destroy(fh_exploration *exploration);

/* ---- report.c ---- */

/* Adds `seed`, `coverage` and `findings`. */
void fh_exploration_report(const fh_exploration *exploration, cJSON *report);
/* Each scenario as KIND-NUMBER.json in a folder. Like the page, it does nothing for NULL. */
bool fh_exploration_write_scenarios(const fh_exploration *exploration, const char *folder,
                                    fh_error *error);
/* One line about the coverage in a report. */
typedef struct fh_coverage_line {
    const char *title;
    char text[200];
} fh_coverage_line;

/* False past the last. */
bool fh_coverage_line_of(const cJSON *report, int index, fh_coverage_line *line);

/* ---- page.c ---- */

bool fh_exploration_write_page(const fh_exploration *exploration, const cJSON *report,
                               const char *path, fh_error *error);

#endif
