#include "shared/base/json_syntax.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 24, ESCAPE_BYTES = 6 };
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATES_OF_A_KIND = 0x400 };

typedef struct scanner {
    char *text, *at, *end;
    size_t values;
    size_t wanted; /* the scan stops at the value with this index */
    fh_error *error;
} scanner;

static fh_json_position position_of(const char *text, const char *place) {
    fh_json_position position = {1, 1};
    for (; text < place; text++) {
        if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            position = (fh_json_position){position.line + 1, 1};
        } else if ((*text & 0xC0) != 0x80) {
            position.column++;
        }
    }
    return position;
}

static bool place_error(const scanner *scan) {
    fh_json_position position = position_of(scan->text, scan->at);
    fh_error_prefix(scan->error, "%d:%d", position.line, position.column);
    return false;
}

static bool refuse(const scanner *scan, const char *cause) {
    fh_error_set(scan->error, FH_ERROR_INVALID, "%s", cause);
    return place_error(scan);
}

static bool starts_with(const scanner *scan, const char *prefix) {
    return strncmp(scan->at, prefix, strlen(prefix)) == 0;
}

static bool expected(const scanner *scan, const char *what) {
    if (scan->at == scan->end) {
        fh_error_set(scan->error, FH_ERROR_INVALID, "expected %s, but the file ends here", what);
        return place_error(scan);
    }
    if (*scan->at == '\'' || starts_with(scan, "\xE2\x80\x9C") ||
        starts_with(scan, "\xE2\x80\x9E")) {
        return refuse(scan, "text goes between straight double quotes, as in \"box\"");
    }
    if (*scan->at == '#') {
        return refuse(scan, "a comment starts with //, not with #");
    }
    size_t length = 1 + strcspn(scan->at + 1, " \t\r\n,:[]{}");
    fh_error_set(scan->error, FH_ERROR_INVALID, "expected %s, but found `%.*s`", what,
                 length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE, scan->at);
    return place_error(scan);
}

static void blank(scanner *scan, size_t length) {
    for (; length > 0; length--, scan->at++) {
        if (*scan->at != '\n' && *scan->at != '\r') {
            *scan->at = ' ';
        }
    }
}

static bool skip_blanks(scanner *scan) {
    for (;;) {
        char next = *scan->at;
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
            scan->at++;
        } else if (next == '/' && scan->at[1] == '/') {
            blank(scan, strcspn(scan->at, "\r\n"));
        } else if (next == '/' && scan->at[1] == '*') {
            const char *close = scan->at + 2;
            while (*close && (close[0] != '*' || close[1] != '/')) {
                close++;
            }
            if (!*close) {
                return refuse(scan, "this comment is never closed");
            }
            blank(scan, (size_t)(close + 2 - scan->at));
        } else if (next == '\xC2' && scan->at[1] == '\xA0') {
            blank(scan, 2); /* a no-break space, as pasted from a web page */
        } else {
            return true;
        }
    }
}

/* The UTF-16 code unit of the \u escape at `at`, or -1 if there is none. */
static long escaped_unit(const char *at) {
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u') {
        return -1;
    }
    for (int i = 0; i < 4 && at[2 + i]; i++) {
        digits[i] = at[2 + i];
    }
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_surrogate(long unit, long first) {
    return unit >= first && unit < first + SURROGATES_OF_A_KIND;
}

static bool scan_escape(scanner *scan) {
    if (scan->at[1] && strchr("\"\\/bfnrt", scan->at[1])) {
        scan->at += 2;
        return true;
    }
    long unit = escaped_unit(scan->at);
    if (unit < 0) {
        return refuse(scan, "unknown escape; write a backslash as \\\\, or use / in a path");
    }
    if (unit == 0) {
        return refuse(scan, "text cannot hold \\u0000");
    }
    bool opens_pair = is_surrogate(unit, HIGH_SURROGATE);
    if (opens_pair ? !is_surrogate(escaped_unit(scan->at + ESCAPE_BYTES), LOW_SURROGATE)
                   : is_surrogate(unit, LOW_SURROGATE)) {
        return refuse(scan, "this \\u escape is half of a pair, and the other half is missing");
    }
    scan->at += opens_pair ? 2 * ESCAPE_BYTES : ESCAPE_BYTES;
    return true;
}

static bool scan_text(scanner *scan) {
    char *start = scan->at++;
    while (*scan->at != '"') {
        if (*scan->at == '\0' || *scan->at == '\n' || *scan->at == '\r') {
            scan->at = start;
            return refuse(scan, "this text has no closing quote on its line");
        }
        if (*scan->at == '\\') {
            if (!scan_escape(scan)) {
                return false;
            }
            continue;
        }
        int length = fh_utf8_length(scan->at);
        if (length == 0) {
            return refuse(scan, "this character is not UTF-8; save the file as UTF-8");
        }
        scan->at += length;
    }
    scan->at++;
    return true;
}

static bool skip_digits(const char **at) {
    const char *start = *at;
    while (**at >= '0' && **at <= '9') {
        ++*at;
    }
    return *at > start;
}

static bool scan_number(scanner *scan) {
    const char *at = scan->at + (*scan->at == '-');
    bool is_valid = skip_digits(&at);
    if (*at == '.') {
        at++;
        is_valid = skip_digits(&at) && is_valid;
    }
    if (*at == 'e' || *at == 'E') {
        at += 1 + (at[1] == '+' || at[1] == '-');
        is_valid = skip_digits(&at) && is_valid;
    }
    if (!is_valid || at - scan->at > FH_MAX_JSON_NUMBER_BYTES) {
        return expected(scan, "a number such as 2, -0.5 or 1e3");
    }
    scan->at += at - scan->at;
    return true;
}

static bool scan_scalar(scanner *scan) {
    char first = *scan->at;
    if (first == '"') {
        return scan_text(scan);
    }
    if ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.') {
        return scan_number(scan);
    }
    static const char *const words[] = {"true", "false", "null"};
    for (int i = 0; i < FH_COUNT(words); i++) {
        if (starts_with(scan, words[i])) {
            scan->at += strlen(words[i]);
            return true;
        }
    }
    return expected(scan, "a number, \"text\", true, false, [list] or {object}");
}

static bool scan_key(scanner *scan) {
    if (*scan->at != '"') {
        return expected(scan, "a key in double quotes, or `}`");
    }
    if (!scan_text(scan) || !skip_blanks(scan)) {
        return false;
    }
    if (*scan->at != ':') {
        return expected(scan, "`:` after the key");
    }
    scan->at++;
    return skip_blanks(scan);
}

/* Moves past the comma after an item, or up to the bracket that closes its list or object. */
static bool scan_separator(scanner *scan, char closer) {
    if (*scan->at == closer) {
        return true;
    }
    if (*scan->at != ',') {
        return expected(scan, closer == ']' ? "`,` or `]`" : "`,` or `}`");
    }
    char *comma = scan->at++;
    if (!skip_blanks(scan)) {
        return false;
    }
    if (*scan->at == closer) {
        *comma = ' ';
    }
    return true;
}

static bool past_limit(const scanner *scan, const char *what, int limit) {
    fh_error_set(scan->error, FH_ERROR_LIMIT, "more than %d %s", limit, what);
    return place_error(scan);
}

typedef struct nesting {
    char closers[FH_MAX_JSON_DEPTH];
    int depth;
} nesting;

/* A scalar or an opening bracket, with its key if it is in an object. */
static bool scan_item(scanner *scan, nesting *open) {
    if (++scan->values > FH_MAX_JSON_VALUES) {
        return past_limit(scan, "values in one file", FH_MAX_JSON_VALUES);
    }
    if (open->depth > 0 && open->closers[open->depth - 1] == '}' && !scan_key(scan)) {
        return false;
    }
    if (*scan->at != '[' && *scan->at != '{') {
        return scan_scalar(scan) && skip_blanks(scan) &&
               (open->depth == 0 || scan_separator(scan, open->closers[open->depth - 1]));
    }
    if (open->depth == FH_MAX_JSON_DEPTH) {
        return past_limit(scan, "lists and objects nested in each other", FH_MAX_JSON_DEPTH);
    }
    open->closers[open->depth++] = *scan->at++ == '[' ? ']' : '}';
    return skip_blanks(scan);
}

static bool scan_document(scanner *scan) {
    nesting open = {0};
    if (!skip_blanks(scan)) {
        return false;
    }
    if (scan->at == scan->end) {
        return refuse(scan, "the file is empty");
    }
    do {
        if (scan->values == scan->wanted || !scan_item(scan, &open)) {
            return false;
        }
        while (open.depth > 0 && *scan->at == open.closers[open.depth - 1]) {
            scan->at++;
            open.depth--;
            if (!skip_blanks(scan) ||
                (open.depth > 0 && !scan_separator(scan, open.closers[open.depth - 1]))) {
                return false;
            }
        }
    } while (open.depth > 0);
    return scan->at == scan->end || expected(scan, "the end of the file");
}

bool fh_json_make_strict(char *text, size_t size, fh_error *error) {
    scanner scan = {text, text, text + size, .wanted = SIZE_MAX, .error = error};
    if (fh_is_utf16(text, size)) {
        return refuse(&scan, "the file is UTF-16; save it as UTF-8");
    }
    if (strlen(text) < size) {
        scan.at += strlen(text);
        return refuse(&scan, "a zero byte: this is not a JSON text file");
    }
    return scan_document(&scan);
}

fh_json_position fh_json_locate(char *text, size_t size, size_t value_index) {
    scanner scan = {text, text, text + size, .wanted = value_index};
    (void)scan_document(&scan);
    return position_of(text, scan.at);
}
