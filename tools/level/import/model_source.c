#include "tools/level/import/model_source.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/level/path.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Assimp reads through these, so that it sees the bytes that were checked, and so that a file which
 * names a device or a pipe cannot hang it. */
typedef struct library {
    const char *path;
    const char *bytes;
    size_t size;
    fh_error missing; /* the first file that could not be read */
} library;

typedef struct open_file {
    struct aiFile handle;
    const char *bytes;
    size_t size, at;
    char *own_bytes; /* NULL for the model itself */
} open_file;

static size_t read_bytes(struct aiFile *handle, char *out, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    size_t whole = size > 0 ? (file->size - file->at) / size : 0;
    count = count < whole ? count : whole;
    memcpy(out, file->bytes + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell(struct aiFile *handle) {
    return ((open_file *)handle)->at;
}

static size_t size_of(struct aiFile *handle) {
    return ((open_file *)handle)->size;
}

static enum aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)handle;
    size_t to = origin == aiOrigin_END ? file->size - offset : offset;
    to += origin == aiOrigin_CUR ? file->at : 0;
    if (to > file->size) {
        return aiReturn_FAILURE;
    }
    file->at = to;
    return aiReturn_SUCCESS;
}

/* glTF names its buffers by URI, where a space is %20, and assimp does not decode that. It puts the
 * model's own folder in front, which is no URI. */
static const char *decoded(const library *files, const char *path, char out[PATH_MAX]) {
    size_t folder = (size_t)(fh_path_base(files->path) - files->path);
    size_t plain = strncmp(path, files->path, folder) == 0 ? folder : 0;
    if (strlen(path) >= PATH_MAX || access(path, F_OK) == 0) {
        return path;
    }
    memcpy(out, path, plain);
    char *end = out + plain;
    for (const char *in = path + plain; *in; in++) {
        if (*in == '%' && isxdigit((unsigned char)in[1]) && isxdigit((unsigned char)in[2])) {
            *end++ = (char)strtol((const char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        } else {
            *end++ = *in;
        }
    }
    *end = '\0';
    return out;
}

static char *read_companion(library *files, const char *name, size_t *size) {
    char buffer[PATH_MAX];
    const char *path = decoded(files, name, buffer);
    fh_error error;
    char *bytes = fh_read_companion(path, FH_MAX_IMPORT_BYTES, size, &error);
    if (!bytes && files->missing.status == FH_OK) {
        files->missing = error;
    }
    return bytes;
}

static struct aiFile *open_by_name(struct aiFileIO *system, const char *path, const char *mode) {
    (void)mode;
    library *files = (library *)(void *)system->UserData;
    open_file *file = malloc(sizeof *file);
    if (!file) {
        return NULL;
    }
    *file = (open_file){
        {.ReadProc = read_bytes, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek},
        files->bytes,
        files->size};
    if (strcmp(path, files->path) != 0) {
        file->bytes = file->own_bytes = read_companion(files, path, &file->size);
    }
    if (!file->bytes) {
        free(file);
        return NULL;
    }
    return &file->handle;
}

static void close_file(struct aiFileIO *system, struct aiFile *handle) {
    (void)system;
    free(((open_file *)handle)->own_bytes);
    free(handle);
}

bool fh_model_open(fh_model *model, const char *path, const char *bytes, size_t size,
                   fh_logger logger, fh_error *error) {
    bool is_gltf = fh_editor_format_of(path) == FH_FORMAT_GLTF;
    if (is_gltf && !fh_gltf_prepare(model, path, bytes, size, error)) {
        return false;
    }
    library files = {path, bytes, size};
    struct aiFileIO system = {open_by_name, close_file, (char *)&files};
    /* Otherwise an FBX node with a pivot becomes a chain of nodes, each with a made-up name. */
    struct aiPropertyStore *options = aiCreatePropertyStore();
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    model->scene = aiImportFileExWithProperties(path, 0, &system, options);
    aiReleasePropertyStore(options);
    bool lacks_a_file = files.missing.status != FH_OK;
    if (!model->scene || !model->scene->mRootNode) {
        return fh_fail(error, FH_ERROR_INVALID, "%s: %s", path,
                       lacks_a_file ? files.missing.message : aiGetErrorString());
    }
    if (lacks_a_file) {
        fh_log(logger, FH_LOG_INFO, "going on without %s", files.missing.message);
    }
    return true;
}

void fh_model_close(fh_model *model) {
    aiReleaseImport(model->scene);
    fh_json_destroy(model->json);
}
