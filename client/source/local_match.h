/* A whole game offline: its server, the player's client and any bots, all in this process. */
#ifndef FH_SOURCE_LOCAL_MATCH_H
#define FH_SOURCE_LOCAL_MATCH_H

#include "client/source/source.h"

extern const fh_source_kind fh_local_match_kind;

#endif
