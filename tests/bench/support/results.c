#include "tests/bench/support/results.h"

#include "platform/cli/files.h"

#include <cjson/cJSON.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct fh_results {
    char path[4096];
    cJSON *root, *section;
};

fh_results *fh_results_open(const char *program_path) {
    fh_results *results = calloc(1, sizeof *results);
    if (!results) {
        abort();
    }
    (void)snprintf(results->path, sizeof results->path, "%s.json", program_path);
    results->root = results->section = cJSON_CreateObject();
    return results;
}

int fh_results_close(fh_results *results) {
    fh_error error = {FH_ERROR_MEMORY, "out of memory"};
    char *text = cJSON_Print(results->root);
    bool is_written = text && fh_write_file(results->path, text, strlen(text), &error);
    if (!is_written) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    free(text);
    cJSON_Delete(results->root);
    free(results);
    return is_written ? 0 : 1;
}

void fh_results_heading(fh_results *results, const char *format, ...) {
    char heading[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(heading, sizeof heading, format, arguments);
    va_end(arguments);
    fh_make_printable(heading);
    printf("\n%s\n", heading);
    results->section = cJSON_AddObjectToObject(results->root, heading);
}

static cJSON *add_figure(fh_results *results, const char *name, double value, const char *unit) {
    int decimals = (fabs(value) < 100) + (fabs(value) < 10);
    printf("  %-44s %10.*f %-10s", name, decimals, value, unit);
    cJSON *figure = cJSON_AddObjectToObject(results->section, name);
    cJSON_AddNumberToObject(figure, "value", value);
    cJSON_AddStringToObject(figure, "unit", unit);
    return figure;
}

static void end_row(void) {
    putchar('\n');
    (void)fflush(stdout);
}

static void add_target(cJSON *figure, const char *key, double target, bool is_met) {
    printf(" %s: %s %g", is_met ? "met" : "MISSED", key, target);
    cJSON_AddNumberToObject(figure, key, target);
    cJSON_AddBoolToObject(figure, "met", is_met);
    end_row();
}

void fh_results_figure(fh_results *results, const char *name, double value, const char *unit) {
    add_figure(results, name, value, unit);
    end_row();
}

void fh_results_at_most(fh_results *results, const char *name, double value, const char *unit,
                        double target) {
    add_target(add_figure(results, name, value, unit), "max", target, value <= target);
}

void fh_results_at_least(fh_results *results, const char *name, double value, const char *unit,
                         double target) {
    add_target(add_figure(results, name, value, unit), "min", target, value >= target);
}

double fh_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
