#include "server/web/site.h"

#include "platform/cli/files.h"
#include "shared/base/hash.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define INDEX "index.html"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MAX_PATH_BYTES = PATH_MAX + NAME_MAX + 8 };

/* NULL for a file that is no part of a page. */
static const char *type_of(const char *name) {
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".wasm", "application/wasm"},
        {".txt", "text/plain; charset=utf-8"},
        {".data", "application/octet-stream"},
        {".png", "image/png"},
        {".svg", "image/svg+xml"},
        {".ico", "image/vnd.microsoft.icon"},
        {".ttf", "font/ttf"},
        {".woff2", "font/woff2"},
    };
    const char *extension = strrchr(name, '.');
    for (int i = 0; i < FH_COUNT(types) && extension && *name != '.'; i++) {
        if (strcmp(extension, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return NULL;
}

static bool is_plain_file(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISREG(info.st_mode);
}

/* A twin that an earlier build left behind ends in another checksum. */
static fh_site_body read_twin(const char *path, fh_site_body plain) {
    char twin_path[MAX_PATH_BYTES + 4];
    (void)snprintf(twin_path, sizeof twin_path, "%s.gz", path);
    fh_site_body twin = {0};
    twin.bytes =
        is_plain_file(twin_path) ? fh_read_file(twin_path, plain.size, &twin.size, NULL) : NULL;
    uLong crc = crc32(0, (const Bytef *)plain.bytes, (uInt)plain.size);
    uint8_t trailer[8];
    for (int i = 0; i < 4; i++) {
        trailer[i] = (uint8_t)(crc >> 8 * i);
        trailer[4 + i] = (uint8_t)(plain.size >> 8 * i);
    }
    if (!twin.bytes || twin.size < sizeof trailer ||
        memcmp(twin.bytes + twin.size - sizeof trailer, trailer, sizeof trailer) != 0) {
        free(twin.bytes);
        return (fh_site_body){0};
    }
    return twin;
}

static fh_site_body pack(fh_site_body plain) {
    char *out = malloc(plain.size + 1);
    z_stream stream = {.next_in = (Bytef *)plain.bytes,
                       .avail_in = (uInt)plain.size,
                       .next_out = (Bytef *)out,
                       .avail_out = (uInt)plain.size};
    bool is_smaller = out &&
                      deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                                   MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK &&
                      deflate(&stream, Z_FINISH) == Z_STREAM_END;
    (void)deflateEnd(&stream);
    if (!is_smaller) {
        free(out);
        return (fh_site_body){0};
    }
    return (fh_site_body){out, stream.total_out};
}

static bool add_file(fh_site *site, const char *folder, const char *name, size_t *room,
                     fh_error *error) {
    char path[MAX_PATH_BYTES];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    fh_site_file file = {.type = type_of(name)};
    if (!file.type || !is_plain_file(path)) {
        return true;
    }
    if (site->files.count == FH_MAX_WEB_FILES) {
        return fh_fail(error, FH_ERROR_LIMIT, "%s: a page has %d files at most", folder,
                       FH_MAX_WEB_FILES);
    }
    file.plain.bytes = fh_read_file(path, *room, &file.plain.size, error);
    if (!file.plain.bytes) {
        return false;
    }
    *room -= file.plain.size;
    (void)snprintf(file.name, sizeof file.name, "%s", name);
    (void)snprintf(file.tag, sizeof file.tag, "W/\"%016" PRIx64 "\"",
                   fh_hash_bytes(FH_HASH_START, file.plain.bytes, file.plain.size));
    file.packed = read_twin(path, file.plain);
    file.packed = file.packed.bytes ? file.packed : pack(file.plain);
    if (!fh_list_push(&site->files, &file, error)) {
        free(file.plain.bytes);
        free(file.packed.bytes);
        return false;
    }
    return true;
}

static bool read_folder(fh_site *site, const char *folder, fh_error *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return fh_fail(error, FH_ERROR_IO, "%s: %s", folder, strerror(errno));
    }
    bool is_read = true;
    size_t room = FH_MAX_WEB_BYTES;
    for (const struct dirent *entry; is_read && (entry = readdir(listing));) {
        is_read = add_file(site, folder, entry->d_name, &room, error);
    }
    (void)closedir(listing);
    return is_read && (fh_site_find(site, "/") ||
                       fh_fail(error, FH_ERROR_IO,
                               "%s: it has no " INDEX "; \"make web\" builds the page", folder));
}

bool fh_site_load(fh_site *site, const char *folder, fh_error *error) {
    if (folder) {
        return read_folder(site, folder, error);
    }
    static const char *const places[] = {"share/foothold/web", "web"};
    char program[PATH_MAX] = "", path[MAX_PATH_BYTES];
    const char *prefix = readlink("/proc/self/exe", program, sizeof program - 1) > 0
                             ? dirname(dirname(program))
                             : NULL;
    for (int i = 0; prefix && i < FH_COUNT(places); i++) {
        (void)snprintf(path, sizeof path, "%s/%s/" INDEX, prefix, places[i]);
        if (is_plain_file(path)) {
            return read_folder(site, dirname(path), error);
        }
    }
    return true;
}

void fh_site_free(fh_site *site) {
    fh_site_file *files = site->files.items;
    for (int i = 0; i < site->files.count; i++) {
        free(files[i].plain.bytes);
        free(files[i].packed.bytes);
    }
    free(files);
    *site = (fh_site){0};
}

const fh_site_file *fh_site_find(const fh_site *site, const char *path) {
    const fh_site_file *files = site->files.items;
    for (int i = 0; i < site->files.count && *path == '/'; i++) {
        if (strcmp(files[i].name, path[1] ? path + 1 : INDEX) == 0) {
            return &files[i];
        }
    }
    return NULL;
}
