/* Filling in errors and writing to a logger. Both turn control characters into '?', so text from a
 * user cannot forge a line or reach a terminal as an escape code. */
#ifndef FH_BASE_REPORT_H
#define FH_BASE_REPORT_H

#include <foothold/base.h>
#include <stdarg.h>
#include <stdio.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define FH_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define FH_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

FH_PRINTF(3, 4) void fh_error_set(fh_error *error, fh_status status, const char *format, ...);
/* Fills the error and is false, for `return fh_fail(...)`. A macro, so that analysers see it. */
#define fh_fail(...) (fh_error_set(__VA_ARGS__), fh_failed())
#define fh_fail_memory(error) fh_fail(error, FH_ERROR_MEMORY, "out of memory")

static inline bool fh_failed(void) {
    return false;
}

/* Puts a place in front of the message: "place: message". */
FH_PRINTF(2, 3) void fh_error_prefix(fh_error *error, const char *format, ...);
FH_PRINTF(3, 4) void fh_log(fh_logger logger, fh_log_level level, const char *format, ...);
/* Replaces control characters and whatever is not UTF-8. */
void fh_make_printable(char *text);

/* Inside a function that ends with `format, ...`: prints those into the array `text`, printably. */
#define FH_PRINT_ARGUMENTS(text, format)                                                           \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(text, sizeof(text), format, arguments);                                    \
        va_end(arguments);                                                                         \
        fh_make_printable(text);                                                                   \
    } while (0)

#endif
