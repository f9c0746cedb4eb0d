#include "platform/cli/system.h"

#ifdef _WIN32
#include "shared/base/hash.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <direct.h>
#include <errno.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

bool fh_system_is_stream(const char *path) {
    return _stricmp(path, "NUL") == 0 || _stricmp(path, "CON") == 0 ||
           strncmp(path, "\\\\.\\", 4) == 0;
}

static bool write_whole(const char *path, const void *bytes, size_t size, bool sync) {
    FILE *file = fopen(path, "wb");
    if (!file) {
        return false;
    }
    bool is_whole = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                    (!sync || _commit(_fileno(file)) == 0);
    return fclose(file) == 0 && is_whole;
}

static bool write_by_draft(const char *path, const void *bytes, size_t size, DWORD move_flags) {
    char draft[FH_MAX_PATH_BYTES + 32];
    (void)snprintf(draft, sizeof draft, "%s.%lu.tmp", path, GetCurrentProcessId());
    if (write_whole(draft, bytes, size, true)) {
        if (MoveFileExA(draft, path, move_flags | MOVEFILE_WRITE_THROUGH)) {
            return true;
        }
        errno = GetLastError() == ERROR_ALREADY_EXISTS ? EEXIST : EACCES;
    }
    int cause = errno;
    (void)remove(draft);
    errno = cause;
    return false;
}

bool fh_system_replace_file(const char *path, const void *bytes, size_t size) {
    return fh_system_is_stream(path) ? write_whole(path, bytes, size, false)
                                     : write_by_draft(path, bytes, size, MOVEFILE_REPLACE_EXISTING);
}

/* Files and folders take their permissions from their parent, and a user's profile is private. */
bool fh_system_create_secret_file(const char *path, const char *text) {
    return write_by_draft(path, text, strlen(text), 0) || errno == EEXIST;
}

bool fh_system_make_folder(const char *path, bool is_private) {
    (void)is_private;
    return _mkdir(path) == 0;
}

uint64_t fh_system_file_stamp(const char *path) {
    WIN32_FILE_ATTRIBUTE_DATA info = {0};
    (void)GetFileAttributesExA(path, GetFileExInfoStandard, &info);
    uint64_t hash = fh_hash_add(FH_HASH_START, info.nFileSizeLow);
    hash = fh_hash_add(hash, info.ftLastWriteTime.dwHighDateTime);
    return fh_hash_add(hash, info.ftLastWriteTime.dwLowDateTime);
}

bool fh_system_everyone_reads(const char *path) {
    (void)path;
    return false;
}

const char *fh_system_state_folder(const char **below, fh_error *error) {
    const char *base = getenv("LOCALAPPDATA");
    if (!base || !*base) {
        fh_error_set(error, FH_ERROR_IO, "LOCALAPPDATA is not set");
        return NULL;
    }
    *below = "";
    return base;
}

intptr_t fh_system_lock_file(const char *path) {
    (void)path;
    HANDLE lock = CreateMutexA(NULL, FALSE, "Local\\foothold-files");
    if (lock) {
        (void)WaitForSingleObject(lock, INFINITE);
    }
    return (intptr_t)lock;
}

void fh_system_unlock_file(intptr_t lock) {
    if (lock) {
        (void)ReleaseMutex((HANDLE)lock);
        (void)CloseHandle((HANDLE)lock);
    }
}

bool fh_system_stderr_is_terminal(void) {
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode = 0;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void fh_system_catch_signals(void (*request_stop)(int)) {
    (void)signal(SIGINT, request_stop);
    (void)signal(SIGBREAK, request_stop);
}
#endif
