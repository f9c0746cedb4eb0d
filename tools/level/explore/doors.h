/* The runner's doors. A world records each opening as a change, which cannot be taken back. The
 * runner keeps only the latest opening of each door, and hands the world that. */
#ifndef FH_EXPLORE_DOORS_H
#define FH_EXPLORE_DOORS_H

#include "shared/math/box.h"
#include "shared/world/drive.h"

typedef struct fh_runner_door {
    fh_solid_id solid;
    fh_drive drive;
} fh_runner_door;

/* Give `items` to free(), once the world is gone. */
typedef struct fh_runner_doors {
    fh_runner_door *items; /* by rising id */
    int count;
} fh_runner_doors;

enum { FH_SAVED_DOOR_BYTES = 2 * sizeof(int32_t) };

/* Every change below shows in the world from its next seek. */
bool fh_doors_init(fh_runner_doors *doors, fh_world *world, fh_error *error);
void fh_doors_shut(fh_runner_doors *doors);
/* As a step in the world's tick does. */
void fh_doors_ask(fh_runner_doors *doors, const fh_world *world, fh_solid_id solid);
void fh_doors_save(const fh_runner_doors *doors, unsigned char *saved);
void fh_doors_restore(fh_runner_doors *doors, const unsigned char *saved);

/* A bit for each door that is not shut, and that a pawn could not have opened from beside it. */
uint64_t fh_doors_triggered(const fh_runner_doors *doors, const fh_world *world);
/* The ticks until all those have shut that will, up to `most`. */
int fh_doors_ticks_to_shut(const fh_runner_doors *doors, const fh_world *world, int most);
/* Whether one that touches the box is on its way open. */
bool fh_doors_open_near(const fh_runner_doors *doors, const fh_world *world, fh_box box);

#endif
