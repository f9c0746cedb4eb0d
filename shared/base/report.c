#include "shared/base/report.h"

#include "shared/base/utf8.h"

/* The length of the printable UTF-8 character at `text`, or 0. */
static int printable_length(const char *text) {
    int length = fh_utf8_length(text);
    uint32_t code = (uint8_t)text[0] & (length > 1 ? 0x7FU >> length : 0x7FU);
    for (int i = 1; i < length; i++) {
        code = code << 6 | ((uint8_t)text[i] & 0x3FU);
    }
    bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return is_control || breaks_or_reorders ? 0 : length;
}

void fh_make_printable(char *text) {
    while (*text) {
        int length = printable_length(text);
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
    FH_PRINT_ARGUMENTS(fresh.message, format);
    *error = fresh;
}

void fh_error_prefix(fh_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    char place[sizeof error->message];
    FH_PRINT_ARGUMENTS(place, format);
    fh_error_set(error, error->status, "%s: %s", place, error->message);
}

void fh_log(fh_logger logger, fh_log_level level, const char *format, ...) {
    if (!logger.write) {
        return;
    }
    char message[768];
    FH_PRINT_ARGUMENTS(message, format);
    logger.write(logger.user, level, message);
}
