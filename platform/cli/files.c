#include "platform/cli/files.h"

#include "platform/cli/system.h"
#include "shared/base/report.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(fh_error *error, const char *path, const char *action) {
    return fh_fail(error, FH_ERROR_IO, "%s: cannot %s: %s", path, action, strerror(errno));
}

/* Reads to the end, since a pipe has no size. */
char *fh_read_stream(FILE *file, const char *path, size_t limit, size_t *size, fh_error *error) {
    struct stat info = {0};
    bool is_too_large =
        fstat(fileno(file), &info) == 0 && S_ISREG(info.st_mode) && (size_t)info.st_size > limit;
    char *bytes = NULL;
    *size = 0;
    for (size_t capacity = (size_t)info.st_size + 4096; !is_too_large; capacity *= 2) {
        capacity = capacity > limit ? limit + 1 : capacity;
        char *larger = realloc(bytes, capacity);
        if (!larger) {
            (void)fh_fail_memory(error);
            break;
        }
        bytes = larger;
        *size += fread(bytes + *size, 1, capacity - *size, file);
        is_too_large = *size > limit;
        if (*size < capacity && ferror(file)) {
            (void)fail_with_errno(error, path, "read");
            break;
        }
        if (*size < capacity) {
            bytes[*size] = '\0';
            return bytes;
        }
    }
    if (is_too_large) {
        fh_error_set(error, FH_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path, limit);
    }
    free(bytes);
    return NULL;
}

char *fh_read_file(const char *path, size_t limit, size_t *size, fh_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        (void)fail_with_errno(error, path, "open");
        return NULL;
    }
    char *bytes = fh_read_stream(file, path, limit, size, error);
    (void)fclose(file);
    return bytes;
}

bool fh_write_file(const char *path, const void *bytes, size_t size, fh_error *error) {
    return fh_system_replace_file(path, bytes, size) || fail_with_errno(error, path, "write");
}

bool fh_check_writable(const char *path, fh_error *error) {
    struct stat info;
    if (stat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot write: it is a folder", path);
    }
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    char folder[PATH_MAX + 2];
    (void)snprintf(folder, sizeof folder, "%s/.", dirname(copy));
    return access(fh_system_is_stream(path) ? path : folder, W_OK) == 0 ||
           fail_with_errno(error, path, "write");
}

bool fh_make_folder(const char *path, fh_error *error) {
    struct stat info;
    bool exists = stat(path, &info) == 0 && S_ISDIR(info.st_mode);
    return exists || fh_system_make_folder(path, false) ||
           fail_with_errno(error, path, "create the folder");
}

fh_editor_format fh_editor_format_of(const char *path) {
    static const struct {
        const char *extension;
        fh_editor_format format;
    } formats[] = {{".obj", FH_FORMAT_OBJ}, {".gltf", FH_FORMAT_GLTF}, {".glb", FH_FORMAT_GLTF},
                   {".map", FH_FORMAT_MAP}, {".fbx", FH_FORMAT_FBX},   {".blend", FH_FORMAT_BLEND}};
    const char *extension = strrchr(path, '.');
    for (int i = 0; extension && i < FH_COUNT(formats); i++) {
        if (strcasecmp(extension, formats[i].extension) == 0) {
            return formats[i].format;
        }
    }
    return FH_FORMAT_NONE;
}
