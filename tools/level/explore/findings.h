/* What is wrong with a level, from a search of it. */
#ifndef FH_EXPLORE_FINDINGS_H
#define FH_EXPLORE_FINDINGS_H

#include "shared/base/limits.h"
#include "tools/level/explore/areas.h"

#include <cJSON.h>

typedef enum fh_finding_kind {
    FH_FINDING_TRAP,
    FH_FINDING_UNREACHABLE,
    FH_FINDING_STUCK,
    FH_FINDING_LEAK
} fh_finding_kind;

typedef struct fh_finding {
    fh_finding_kind kind;
    fh_point position;
    char name[FH_MAX_LABEL_BYTES + 1]; /* of the marker or spawn, or "" */
    char detail[128];
    int area;        /* of a trap or a stuck place, or -1 */
    int node;        /* the last on its scenario's route, or FH_NO_NODE */
    cJSON *scenario; /* or NULL */
} fh_finding;

/* Start from zero. */
typedef struct fh_findings {
    fh_list items;   /* of fh_finding */
    int unconfirmed; /* suspects that ran out of steps, or whose scenarios ended elsewhere */
    int omitted;     /* past FH_MAX_FINDINGS */
    bool is_closed;
} fh_findings;

/* `level_path` is for the scenarios, and NULL for the level that needs none. */
bool fh_findings_collect(fh_findings *findings, fh_level_search *search, const fh_areas *areas,
                         const char *level_path, fh_error *error);
void fh_findings_free(fh_findings *findings);
const char *fh_finding_kind_name(fh_finding_kind kind);

#endif
