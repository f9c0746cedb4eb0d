/* One rigid body or joint on its own, for levels and for changes made at run time. Texts are put in
 * `arena`. Readers trust nothing, and keep no pointer into the bytes. */
#ifndef FH_LEVEL_BODY_H
#define FH_LEVEL_BODY_H

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"

enum { FH_MOST_FRICTION = 10 };

bool fh_body_cook(const fh_body_def *def, fh_arena *arena, fh_body_form *out, fh_error *error);
void fh_body_form_write(fh_byte_writer *writer, const fh_body_form *form);
bool fh_body_form_read(fh_byte_reader *reader, fh_arena *arena, fh_body_form *out, fh_error *error);

/* Leaves `bodies` zero, for the caller to find by their names. */
bool fh_joint_cook(const fh_joint_def *def, fh_joint_form *out, fh_error *error);
void fh_joint_form_write(fh_byte_writer *writer, const fh_joint_form *form);
/* Its bodies have ids up to `last_body`. */
bool fh_joint_form_read(fh_byte_reader *reader, fh_body_id last_body, fh_joint_form *out,
                        fh_error *error);

#endif
