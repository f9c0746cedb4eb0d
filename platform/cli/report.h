/* The JSON report of soak, run and client: a cJSON object whose members are named by paths such as
 * "corrections.total". Members appear in the order in which they are first set. */
#ifndef FH_CLI_REPORT_H
#define FH_CLI_REPORT_H

#include "shared/base/report.h"

#include <cJSON.h>

/* It starts with "ok": true and no "failures". Free it with cJSON_Delete. Every function here
 * accepts the NULL that it gives when memory runs out, and fh_report_write then says so. */
cJSON *fh_report_create(void);

/* A fraction is rounded to six significant digits. */
void fh_report_number(cJSON *report, const char *path, double value);
/* Treats a missing member as 0. */
void fh_report_add(cJSON *report, const char *path, double value);
void fh_report_text(cJSON *report, const char *path, const char *text);
/* With every digit, which a double would lose. */
void fh_report_large(cJSON *report, const char *path, uint64_t value);
/* As 16 hexadecimal digits. */
void fh_report_hash(cJSON *report, const char *path, uint64_t hash);
/* NULL if there is no such member. */
const cJSON *fh_report_find(const cJSON *report, const char *path);
/* 0 if there is no such number. */
double fh_report_value(const cJSON *report, const char *path);

/* Clears "ok" and adds {"kind", "message"} to "failures". Returns that object, for the functions
 * above to add client, tick, field and values to; NULL once the list is full. */
FH_PRINTF(3, 4) cJSON *fh_report_failure(cJSON *report, const char *kind, const char *format, ...);
bool fh_report_ok(const cJSON *report);

/* Does nothing if `path` is NULL. */
bool fh_report_write(const cJSON *report, const char *path, fh_error *error);

#endif
