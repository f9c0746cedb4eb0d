#include "proto/cli/files.h"

#include "shared/base/limits.h"

static char *read_level_text(void *user, const char *path, size_t *size, fh_error *error) {
    (void)user;
    return fh_read_file(path, FH_MAX_TEXT_FILE_BYTES, size, error);
}

fh_level_source fh_disk_level_source(void) {
    return (fh_level_source){.read = read_level_text};
}

fh_level *fh_load_level(const char *path, fh_error *error) {
    fh_level_source source = fh_disk_level_source();
    return path ? fh_level_parse(path, &source, error) : fh_level_showcase(error);
}
