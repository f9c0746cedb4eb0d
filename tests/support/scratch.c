#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct kept {
    struct kept *next;
    void *memory;
} kept;

/* Criterion runs each test in a process of its own. */
static kept *newest;
static const char *folder;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void clean_up(void) {
    if (folder) {
        (void)nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    while (newest) {
        kept *next = newest->next;
        free(newest->memory);
        free(newest);
        newest = next;
    }
}

void *fh_test_keep(void *memory) {
    kept *entry = malloc(sizeof *entry);
    if (!entry || !memory || (!newest && atexit(clean_up) != 0)) {
        abort();
    }
    *entry = (kept){newest, memory};
    newest = entry;
    return memory;
}

const char *fh_test_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return fh_test_keep(length < 0 ? NULL : text);
}

const char *fh_test_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = mkdtemp((char *)fh_test_format("%s/foothold-XXXXXX", parent ? parent : "/tmp"));
        cr_assert_not_null(folder, "cannot make a scratch folder");
    }
    return fh_test_format("%s/%s", folder, name);
}

const char *fh_test_write_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = fh_test_path(name);
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot create %s", path);
    size_t written = fwrite(bytes, 1, size, file);
    int closed = fclose(file);
    cr_assert(written == size && closed == 0, "cannot write %s", path);
    return path;
}

const char *fh_test_write(const char *name, const char *text) {
    return fh_test_write_bytes(name, text, strlen(text));
}

char *fh_test_read(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "cannot open %s", path);
    (void)fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = fh_test_keep(calloc(length + 1, 1));
    length = fread(bytes, 1, length, file);
    (void)fclose(file);
    if (size) {
        *size = length;
    }
    return bytes;
}
