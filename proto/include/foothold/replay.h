/* Checking a recording or a desync dump against this build. A game with rules of its own calls this
 * where others run `foothold replay verify`. */
#ifndef FOOTHOLD_REPLAY_H
#define FOOTHOLD_REPLAY_H

#include <foothold/base.h>

FH_BEGIN_C

/* Steps everything in the file again, and logs what it covered. `rules` may be NULL. It fails with
 * - FH_ERROR_CHECK, naming the first tick and field that differ, as it does for any true dump;
 * - FH_ERROR_REFUSED if another simulation recorded the file;
 * - another status if the file cannot be read. */
FH_API bool fh_replay_verify(const char *path, const fh_rules *rules, fh_logger logger,
                             fh_error *error);

FH_END_C
#endif
