/* Checking, copying and encoding the names, tags and properties that things in a level carry. */
#ifndef FH_LEVEL_LABEL_H
#define FH_LEVEL_LABEL_H

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"

/* NULL is kept as "". `what` names it in a message. */
bool fh_name_keep(fh_arena *arena, const char *what, const char *name, const char **out,
                  fh_error *error);
/* Repoints the label at copies. */
bool fh_label_keep(fh_arena *arena, fh_label *label, fh_error *error);
/* For an array that a caller hands in. */
bool fh_check_count(const char *what, const void *items, int count, int limit, fh_error *error);

void fh_label_write(fh_byte_writer *writer, const fh_label *label);
/* It points into the bytes and into `tags` until it is kept. */
fh_label fh_label_read(fh_byte_reader *reader, const char *tags[FH_MAX_LABEL_TAGS]);
/* Fails if the reader has. */
bool fh_check_intact(const fh_byte_reader *reader, fh_error *error);

#endif
