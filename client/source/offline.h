/* Play with no server. */
#ifndef FH_SOURCE_OFFLINE_H
#define FH_SOURCE_OFFLINE_H

#include "client/source/source.h"

typedef struct fh_offline fh_offline;

extern const fh_source_kind fh_offline_kind;
/* NULL for another kind of session source, or none. */
fh_offline *fh_source_offline(fh_session_source *source);

/* Returns whether the pawn is about to fly. */
bool fh_offline_toggle_flight(fh_offline *offline);
/* Teleports to the level's next marker, or with none to its next spawn. */
fh_place fh_offline_tour(fh_offline *offline);

#endif
