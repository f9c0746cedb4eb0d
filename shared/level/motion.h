/* How a solid moves: its motion, or what it does as a door. For levels, and for changes made at
 * run time. Readers trust nothing, and keep no pointer into the bytes. */
#ifndef FH_LEVEL_MOTION_H
#define FH_LEVEL_MOTION_H

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"

/* For a solid at `position`. A path is put in `arena`. */
bool fh_motion_from_def(const fh_motion_def *def, fh_point position, fh_arena *arena,
                        fh_solid_motion *out, fh_error *error);
/* Whether it has more than `to`, `speed`, `pause` and `spin`. The next two carry only the rest. */
bool fh_motion_is_extended(const fh_solid_motion *motion);
void fh_motion_write_extension(fh_byte_writer *writer, const fh_solid_motion *motion);
/* Into a motion that has those four already. */
bool fh_motion_read_extension(fh_byte_reader *reader, fh_arena *arena, fh_solid_motion *motion,
                              fh_error *error);

/* For a solid at `position`. These leave `linked` empty, and put the target in `arena`. */
bool fh_door_cook(const fh_door_def *def, fh_point position, fh_arena *arena, fh_door *out,
                  fh_error *error);
void fh_door_write(fh_byte_writer *writer, const fh_door *door);
bool fh_door_read(fh_byte_reader *reader, fh_point position, fh_arena *arena, fh_door *out,
                  fh_error *error);

#endif
