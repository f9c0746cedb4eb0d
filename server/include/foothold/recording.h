/* Recording a server's match to a replay file, as it is played. */
#ifndef FOOTHOLD_RECORDING_H
#define FOOTHOLD_RECORDING_H

#include <foothold/server.h>

FH_BEGIN_C

typedef struct fh_recording fh_recording;

/* Fails if the file exists or cannot be created. If a write fails, as on a full disk, that is
 * logged and the recording ends, but the match goes on. Not to be called from a callback. */
FH_API fh_recording *fh_recording_create(fh_server *server, const char *path, fh_logger logger,
                                         fh_error *error);
/* False once a write has failed. */
FH_API bool fh_recording_is_running(const fh_recording *recording);
/* Finishes the file. Call it after fh_server_destroy. */
FH_API void fh_recording_destroy(fh_recording *recording);

FH_END_C
#endif
