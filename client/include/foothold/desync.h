/* Saving what led to an unexplained correction, so that it can be reproduced offline. */
#ifndef FOOTHOLD_DESYNC_H
#define FOOTHOLD_DESYNC_H

#include <foothold/client.h>

FH_BEGIN_C

typedef struct fh_desync_saver fh_desync_saver;

/* Writes the client's first four as desync-PAWN-TICK.replay in `folder`, which must exist. It logs
 * each path, or why the file could not be written, and never overwrites one. */
FH_API fh_desync_saver *fh_desync_saver_create(fh_client *client, const char *folder,
                                               fh_logger logger, fh_error *error);
/* Call it after fh_client_destroy. */
FH_API void fh_desync_saver_destroy(fh_desync_saver *saver);

FH_END_C
#endif
