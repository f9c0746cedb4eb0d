#include "client/window/gl.h"

#include "shared/base/report.h"

#include <string.h>

struct fh_gl gl;

#define ENTRY(name) {"gl" #name, offsetof(struct fh_gl, name)},

bool fh_gl_load(fh_error *error) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {FH_GL_FUNCTIONS(ENTRY)};
    for (int i = 0; i < FH_COUNT(entries); i++) {
        void *function = SDL_GL_GetProcAddress(entries[i].name);
        if (!function) {
            return fh_fail(error, FH_ERROR_REFUSED, "the driver lacks %s", entries[i].name);
        }
        memcpy((char *)&gl + entries[i].offset, &function, sizeof function);
    }
    return true;
}
