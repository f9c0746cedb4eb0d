/* A list of rigid bodies in a replay, as its differences from an earlier list. */
#ifndef FH_REPLAY_BODIES_H
#define FH_REPLAY_BODIES_H

#include "shared/base/bytes.h"
#include "shared/schema/body_layout.h"

void fh_put_bodies(fh_byte_writer *writer, fh_saved_bodies base, fh_saved_bodies bodies);
/* Replaces what the list holds. A value that is out of its range fails the reader. */
void fh_get_bodies(fh_byte_reader *reader, fh_saved_bodies base, fh_list *bodies);

#endif
