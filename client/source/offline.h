/* Play with no server, and what all offline play has in common. */
#ifndef FH_SOURCE_OFFLINE_H
#define FH_SOURCE_OFFLINE_H

#include "client/source/source.h"

extern const fh_source_kind fh_offline_kind;

/* The place that --at names. */
bool fh_offline_find_start(const fh_level *level, const char *text, fh_place *place,
                           fh_error *error);

/* The rest is for a source that has a pawn, and can give it orders. */
void fh_offline_teleport(fh_session_source *source, fh_place place);
/* Puts the pawn where it was in another world, as fast as it was, and flying if it was. */
void fh_offline_resume(fh_session_source *source, const fh_pawn *before);
/* Teleports to the level's next marker, or with none to its next spawn. */
fh_place fh_offline_tour(fh_session_source *source);
/* Returns whether the pawn is about to fly. */
bool fh_offline_toggle_flight(fh_session_source *source);

#endif
