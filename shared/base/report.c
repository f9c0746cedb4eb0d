#include "shared/base/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of the printable UTF-8 character at `text`, or 0. */
static int printable_length(const unsigned char *text) {
    if (text[0] < 0x80) {
        return text[0] >= 0x20 && text[0] != 0x7F;
    }
    if (text[0] < 0xC2 || text[0] > 0xF4) {
        return 0;
    }
    int length = 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    uint32_t code = text[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3FU);
    }
    static const uint32_t first_printable[] = {0, 0, 0xA0, 0x800, 0x10000};
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool is_valid = code >= first_printable[length] && code <= 0x10FFFF && !is_surrogate;
    return is_valid && !breaks_or_reorders ? length : 0;
}

void fh_make_printable(char *text) {
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length == 0) {
            *text = '?';
            length = 1;
        }
        text += length;
    }
}

void fh_error_set(fh_error *error, fh_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    /* Formatted aside, because an argument may be the old message. */
    fh_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    fh_make_printable(fresh.message);
    *error = fresh;
}

void fh_error_prefix(fh_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char place[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    fh_error_set(error, error->status, "%s: %s", place, error->message);
}

void fh_log(fh_logger logger, fh_log_level level, const char *format, ...) {
    if (!logger.write) {
        return;
    }
    char message[768];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fh_make_printable(message);
    logger.write(logger.user, level, message);
}
