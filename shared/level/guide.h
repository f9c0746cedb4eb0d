/* One guide on its own, for levels and for changes made at run time. */
#ifndef FH_LEVEL_GUIDE_H
#define FH_LEVEL_GUIDE_H

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"

/* The guide's name, regions and spline are put in `arena`. It must have a name. */
bool fh_guide_cook(const fh_guide_def *def, fh_arena *arena, fh_guide *out, fh_error *error);
/* Under 40 KiB. */
void fh_guide_write(fh_byte_writer *writer, const fh_guide *guide);
/* Trusts nothing, and keeps no pointer into the bytes. */
bool fh_guide_read(fh_byte_reader *reader, fh_arena *arena, fh_guide *out, fh_error *error);

#endif
