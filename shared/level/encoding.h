/* The encoded form of a cooked level.
 *
 * The form is the magic, the version, the size of the body and the body as one zlib stream. Values
 * are as in shared/base/bytes.h. A list is its count and then its items. The body is the name,
 * kill_y, and the lists of settings, solids, guides, water, volumes, spawns and markers.
 *
 * In version 2 five more lists may follow: of extended motions, doors and actions, each after the
 * index of its solid or volume, and of bodies and joints. A level that has none of these is written
 * as version 1. */
#ifndef FH_LEVEL_ENCODING_H
#define FH_LEVEL_ENCODING_H

#define FH_LEVEL_MAGIC "\211FHLEVEL"

enum { FH_LEVEL_MAGIC_BYTES = sizeof FH_LEVEL_MAGIC - 1, FH_LEVEL_ENCODING = 2 };

#endif
