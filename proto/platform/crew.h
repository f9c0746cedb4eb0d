/* Threads that share out a loop with the thread that calls. */
#ifndef FH_PLATFORM_CREW_H
#define FH_PLATFORM_CREW_H

#include <foothold/base.h>

typedef struct fh_crew fh_crew;

/* Does the items from `first` up to `end`. No two calls at once have the same `hand`, which is 0
 * for the caller and below the crew's size for the rest. */
typedef void fh_pool_task(void *user, int hand, int first, int end);

/* `size` counts the caller, so a crew of one starts no thread. */
fh_crew *fh_crew_create(int size, fh_error *error);
void fh_crew_destroy(fh_crew *crew);
/* Returns when all `count` items are done. */
void fh_crew_run(fh_crew *crew, fh_pool_task *task, void *user, int count);

#endif
