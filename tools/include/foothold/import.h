/* Loading any level by its path. This is libfoothold-import, which keeps files and assimp out of
 * libfoothold: link `foothold-import` with pkg-config, or Foothold::import with CMake. */
#ifndef FOOTHOLD_IMPORT_H
#define FOOTHOLD_IMPORT_H

#include <foothold/level.h>

FH_BEGIN_C

/* Takes whatever `--level` does: a level file with all that it includes, a cooked level, or an
 * .obj, .gltf, .glb, .fbx or .map file. NULL gives the showcase. The level may name the settings of
 * `rules`, which may be NULL. `logger` hears the import's warnings. Errors start with a path.
 *
 * glTF and FBX are read by assimp inside this process, so load only those that you trust, and on
 * one thread at a time. */
FH_API fh_level *fh_level_load(const char *path, const fh_rules *rules, fh_logger logger,
                               fh_error *error);

FH_END_C
#endif
