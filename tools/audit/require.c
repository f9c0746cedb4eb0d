#include "tools/audit/require.h"

#include "shared/base/suggest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_FIELD = 127 };

typedef struct comparison {
    const char *sign;
    bool below, equal, above; /* the outcomes that meet it */
} comparison;

typedef struct budget {
    char field[LONGEST_FIELD + 1];
    const comparison *comparison;
    double bound;
} budget;

static bool parse(const char *text, budget *out) {
    static const comparison comparisons[] = {{"<=", true, true, false},  {">=", false, true, true},
                                             {"==", false, true, false}, {"!=", true, false, true},
                                             {"<", true, false, false},  {">", false, false, true},
                                             {"=", false, true, false}};
    text += strspn(text, " ");
    size_t length = strcspn(text, " <>=!");
    (void)snprintf(out->field, sizeof out->field, "%.*s", (int)length, text);
    text += length + strspn(text + length, " ");
    for (int i = 0; i < FH_COUNT(comparisons) && length > 0; i++) {
        size_t sign_length = strlen(comparisons[i].sign);
        if (strncmp(text, comparisons[i].sign, sign_length) == 0) {
            char *end = NULL;
            out->comparison = &comparisons[i];
            out->bound = strtod(text + sign_length, &end);
            return end != text + sign_length && end[strspn(end, " ")] == 0 && isfinite(out->bound);
        }
    }
    return false;
}

static void suggest_fields(fh_suggestion *suggestion, const cJSON *object, const char *prefix) {
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, object) {
        char path[LONGEST_FIELD + 1];
        (void)snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", member->string);
        if (cJSON_IsObject(member)) {
            suggest_fields(suggestion, member, path);
        } else if (cJSON_IsNumber(member)) {
            fh_suggest(suggestion, path);
        }
    }
}

static bool validate(const char *text, const cJSON *blank, fh_error *error) {
    budget parsed;
    if (!parse(text, &parsed)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "write a field, one of < <= > >= == !=, and a number, such as "
                       "'missed_inputs<10'");
    }
    const cJSON *member = fh_report_find(blank, parsed.field);
    if (cJSON_IsObject(member) && member->child) {
        return fh_fail(error, FH_ERROR_INVALID, "name one of its members, such as \"%s.%s\"",
                       parsed.field, member->child->string);
    }
    if (!cJSON_IsNumber(member)) {
        fh_suggestion suggestion = fh_suggest_for(parsed.field);
        suggest_fields(&suggestion, blank, "");
        return fh_fail(error, FH_ERROR_NOT_FOUND, "this run's report has no number \"%s\"%s",
                       parsed.field, suggestion.hint);
    }
    return true;
}

bool fh_require_validate(const char *const *budgets, const cJSON *blank, fh_error *error) {
    for (; budgets && *budgets; budgets++) {
        if (!validate(*budgets, blank, error)) {
            fh_error_prefix(error, "require '%.100s'", *budgets);
            return false;
        }
    }
    return true;
}

const char *fh_report_string(const cJSON *report, const char *path) {
    const char *text = cJSON_GetStringValue(fh_report_find(report, path));
    return text ? text : "";
}

void fh_require_judge(const char *const *budgets, cJSON *report) {
    for (; budgets && *budgets; budgets++) {
        budget parsed;
        if (!parse(*budgets, &parsed) || !fh_report_find(report, parsed.field)) {
            continue;
        }
        double value = fh_report_value(report, parsed.field);
        const comparison *wanted = parsed.comparison;
        if ((value < parsed.bound && wanted->below) || (value == parsed.bound && wanted->equal) ||
            (value > parsed.bound && wanted->above)) {
            continue;
        }
        cJSON *failure = fh_report_failure(report, "require", "%s is %.10g, but must be %s %.10g",
                                           parsed.field, value, wanted->sign, parsed.bound);
        fh_report_text(failure, "field", parsed.field);
        fh_report_number(failure, "bound", parsed.bound);
        fh_report_number(failure, "actual", value);
    }
}
