#include "shared/level/path.h"

#include <string.h>

const char *fh_path_base(const char *path) {
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\') {
            path = at + 1;
        }
    }
    return path;
}

char *fh_path_beside(fh_arena *arena, const char *file, const char *relative) {
    bool has_drive = relative[0] && relative[1] == ':';
    bool is_absolute = relative[0] == '/' || relative[0] == '\\' || has_drive;
    size_t folder = is_absolute ? 0 : (size_t)(fh_path_base(file) - file);
    char *path = fh_arena_take(arena, folder + strlen(relative) + 1, 1);
    if (path) {
        memcpy(path, file, folder);
        for (char *out = path + folder; *relative; relative++) {
            *out++ = (char)(*relative == '\\' ? '/' : *relative);
        }
    }
    return path;
}
