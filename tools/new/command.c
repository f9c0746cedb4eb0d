/* foothold new: writes out the game in docs/examples/starter, under a name of the user's. */
#include "platform/cli/files.h"
#include "platform/cli/flags.h"
#include "tools/commands.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define PROGRAM "foothold new"

/* What the starter calls itself in the names of files, and where a hyphen cannot stand. */
#define FILE_PLACEHOLDER "my-game"
#define NAME_PLACEHOLDER "my_game"

/* For each file, its name and then its text, each ended by a 0. */
static const unsigned char starter[] = {
#include "docs/examples/starter.inc"
    0};

typedef struct starter_file {
    const char *name, *text;
} starter_file;

/* Its name is NULL past the last. */
static starter_file file_at(int index) {
    const char *name = (const char *)starter;
    for (int i = 0; i < 2 * index && *name; i++) {
        name += strlen(name) + 1;
    }
    return (starter_file){*name ? name : NULL, name + strlen(name) + 1};
}

typedef struct project {
    const char *folder;
    char name[FH_MAX_NAME_BYTES + 1];       /* the folder's own */
    char identifier[FH_MAX_NAME_BYTES + 1]; /* with underscores for hyphens */
} project;

/* The name goes into a Makefile, JSON and C as it is, so it may hold nothing that they would read.
 */
static bool choose_name(project *made, fh_error *error) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    char path[PATH_MAX];
    if (strlen(made->folder) >= PATH_MAX - NAME_MAX) {
        return fh_fail(error, FH_ERROR_LIMIT, "the folder's path is too long");
    }
    (void)snprintf(path, sizeof path, "%s", made->folder);
    const char *name = basename(path);
    if ((strcmp(name, ".") == 0 || strcmp(name, "..") == 0) && realpath(made->folder, path)) {
        name = basename(path);
    }
    size_t length = strlen(name);
    if (length > FH_MAX_NAME_BYTES || strspn(name, allowed) != length || *name == '-') {
        return fh_fail(error, FH_ERROR_INVALID,
                       "\"%s\" cannot name a game: use up to %d letters, digits, underscores and "
                       "hyphens, and start with no hyphen",
                       name, FH_MAX_NAME_BYTES);
    }
    for (size_t i = 0; i <= length; i++) {
        made->name[i] = name[i];
        made->identifier[i] = (char)(name[i] == '-' ? '_' : name[i]);
    }
    return true;
}

typedef struct file_path {
    char text[PATH_MAX];
} file_path;

static file_path path_of(const project *made, starter_file file) {
    file_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", made->folder, file.name);
    return path;
}

static bool check_room(const project *made, fh_error *error) {
    for (int i = 0; file_at(i).name; i++) {
        file_path path = path_of(made, file_at(i));
        if (lstat(path.text, &(struct stat){0}) == 0) {
            return fh_fail(error, FH_ERROR_INVALID, "%s exists already, so nothing was written",
                           path.text);
        }
    }
    return true;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* A failure leaves no file. "x" also refuses one that has appeared since the check. */
static bool write_file(const project *made, starter_file file, fh_error *error) {
    file_path path = path_of(made, file);
    FILE *out = fopen(path.text, "wx");
    if (!out) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot create it: %s", path.text, strerror(errno));
    }
    for (const char *text = file.text; *text;) {
        if (starts_with(text, FILE_PLACEHOLDER) || starts_with(text, NAME_PLACEHOLDER)) {
            (void)fputs(starts_with(text, FILE_PLACEHOLDER) ? made->name : made->identifier, out);
            text += strlen(FILE_PLACEHOLDER);
        } else {
            (void)fputc(*text++, out);
        }
    }
    bool has_failed = ferror(out);
    if (fclose(out) != 0 || has_failed) {
        fh_error_set(error, FH_ERROR_IO, "%s: cannot write it: %s", path.text, strerror(errno));
        (void)remove(path.text);
        return false;
    }
    return true;
}

/* All or none, so that it can be tried again. */
static bool write_files(const project *made, fh_error *error) {
    for (int i = 0; file_at(i).name; i++) {
        if (!write_file(made, file_at(i), error)) {
            while (i-- > 0) {
                (void)remove(path_of(made, file_at(i)).text);
            }
            return false;
        }
    }
    return true;
}

int fh_new_main(int argc, char **argv) {
    project made = {0};
    const fh_flag flags[] = {{"FOLDER", NULL, "Where the game goes. Its last part names the game.",
                              .required = true, .text = &made.folder}};
    const fh_usage usage = {PROGRAM,
                            "Writes a small game to start from, with a level, a Makefile, a CMake "
                            "file and a soak test. It never overwrites a file.",
                            flags, FH_COUNT(flags), "foothold new yard"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    fh_error error;
    if (!choose_name(&made, &error) || !check_room(&made, &error) ||
        !fh_make_folder(made.folder, &error) || !write_files(&made, &error)) {
        return fh_console_fail(PROGRAM, &error);
    }
    (void)printf("Wrote the game \"%s\" in %s. There, \"make play\" plays it, \"make test\" soaks "
                 "it, and README.md says more.\n",
                 made.identifier, made.folder);
    return FH_EXIT_OK;
}
