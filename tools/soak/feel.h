/* What players see of each other, against where the server really had them and against the level.
 */
#ifndef FH_SOAK_FEEL_H
#define FH_SOAK_FEEL_H

#include "tools/harness/harness.h"

typedef struct fh_feel fh_feel;

/* NULL for want of memory. */
fh_feel *fh_feel_create(const fh_harness *harness);
void fh_feel_destroy(fh_feel *feel);

void fh_feel_record(fh_feel *feel, const fh_test_client *bot, const fh_pawn_step *step);
/* After a client's update. A few clients at a time take turns to have their frames judged. */
void fh_feel_frame(fh_feel *feel, const fh_test_client *bot);
/* A NULL `feel` gives every field, blank. */
void fh_feel_report(const fh_feel *feel, cJSON *report);

#endif
