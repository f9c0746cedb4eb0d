#include "platform/cli/report.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_KEY = 127 };

/* Moves the first key of `path` into `key`, and returns whether more follow. */
static bool take_key(const char **path, char key[LONGEST_KEY + 1]) {
    size_t length = strcspn(*path, ".");
    (void)snprintf(key, LONGEST_KEY + 1, "%.*s", (int)length, *path);
    bool has_more = (*path)[length] == '.';
    *path += length + has_more;
    return has_more;
}

const cJSON *fh_report_find(const cJSON *report, const char *path) {
    char key[LONGEST_KEY + 1];
    for (bool has_more = true; has_more;) {
        has_more = take_key(&path, key);
        report = cJSON_GetObjectItemCaseSensitive(report, key);
    }
    return report;
}

static void put(cJSON *object, const char *path, cJSON *value) {
    char key[LONGEST_KEY + 1];
    while (take_key(&path, key)) {
        cJSON *inner = cJSON_GetObjectItemCaseSensitive(object, key);
        object = inner ? inner : cJSON_AddObjectToObject(object, key);
    }
    bool is_kept = value && (cJSON_GetObjectItemCaseSensitive(object, key)
                                 ? cJSON_ReplaceItemInObjectCaseSensitive(object, key, value)
                                 : cJSON_AddItemToObject(object, key, value));
    if (!is_kept) {
        cJSON_Delete(value);
    }
}

cJSON *fh_report_create(void) {
    cJSON *report = cJSON_CreateObject();
    put(report, "ok", cJSON_CreateTrue());
    put(report, "failures", cJSON_CreateArray());
    return report;
}

void fh_report_number(cJSON *report, const char *path, double value) {
    if (value != floor(value)) {
        char digits[32];
        (void)snprintf(digits, sizeof digits, "%.6g", value);
        value = strtod(digits, NULL);
    }
    put(report, path, cJSON_CreateNumber(value));
}

double fh_report_value(const cJSON *report, const char *path) {
    const cJSON *member = fh_report_find(report, path);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

void fh_report_add(cJSON *report, const char *path, double value) {
    fh_report_number(report, path, fh_report_value(report, path) + value);
}

void fh_report_text(cJSON *report, const char *path, const char *text) {
    cJSON *value = cJSON_CreateString(text);
    if (value) {
        fh_make_printable(value->valuestring);
    }
    put(report, path, value);
}

void fh_report_large(cJSON *report, const char *path, uint64_t value) {
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%" PRIu64, value);
    bool fits_a_double = value < UINT64_C(1000000000000000);
    put(report, path, fits_a_double ? cJSON_CreateNumber((double)value) : cJSON_CreateRaw(digits));
}

void fh_report_hash(cJSON *report, const char *path, uint64_t hash) {
    char digits[17];
    (void)snprintf(digits, sizeof digits, "%016" PRIx64, hash);
    fh_report_text(report, path, digits);
}

cJSON *fh_report_failure(cJSON *report, const char *kind, const char *format, ...) {
    put(report, "ok", cJSON_CreateFalse());
    cJSON *failures = cJSON_GetObjectItemCaseSensitive(report, "failures");
    if (!failures || cJSON_GetArraySize(failures) >= FH_MAX_REPORTED_FAILURES) {
        return NULL;
    }
    char message[768];
    FH_PRINT_ARGUMENTS(message, format);
    cJSON *failure = cJSON_CreateObject();
    fh_report_text(failure, "kind", kind);
    fh_report_text(failure, "message", message);
    (void)cJSON_AddItemToArray(failures, failure);
    return failure;
}

bool fh_report_ok(const cJSON *report) {
    return cJSON_IsTrue(fh_report_find(report, "ok"));
}

bool fh_report_write(const cJSON *report, const char *path, fh_error *error) {
    if (!path) {
        return true;
    }
    char *text = cJSON_Print(report);
    if (!text) {
        return fh_fail_memory(error);
    }
    size_t length = strlen(text);
    text[length] = '\n';
    bool is_written = fh_write_file(path, text, length + 1, error);
    cJSON_free(text);
    return is_written;
}
