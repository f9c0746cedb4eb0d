/* What the programs ask of the operating system, where POSIX and Windows differ. A function that
 * returns false and takes no fh_error leaves the cause in errno. */
#ifndef FH_CLI_SYSTEM_H
#define FH_CLI_SYSTEM_H

#include <foothold/base.h>

/* A pipe or a device, which is written to rather than replaced. */
bool fh_system_is_stream(const char *path);
/* All at once, or not at all. */
bool fh_system_replace_file(const char *path, const void *bytes, size_t size);
/* It appears whole or not at all. Of two programs that race, the first one's file stays. */
bool fh_system_create_secret_file(const char *path, const char *text);
bool fh_system_make_folder(const char *path, bool is_private);
/* It changes whenever the file is written, replaced or removed. */
uint64_t fh_system_file_stamp(const char *path);
bool fh_system_everyone_reads(const char *path);
/* Programs keep what they remember in the result followed by `below`, which may not exist yet. */
const char *fh_system_state_folder(const char **below, fh_error *error);

/* Waits until no other program is rewriting the file, as far as the system can tell. */
intptr_t fh_system_lock_file(const char *path);
void fh_system_unlock_file(intptr_t lock);

/* One that understands ANSI escape codes. */
bool fh_system_stderr_is_terminal(void);
/* The first interrupt calls `request_stop`, and the second ends the program. */
void fh_system_catch_signals(void (*request_stop)(int));

#endif
