#include "proto/link/spec.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct preset {
    const char *name;
    fh_link_spec spec;
} preset;

static const preset presets[] = {
    {"lan", {.rtt_ms = 2}},
    {"broadband", {.rtt_ms = 60, .jitter_ms = 5, .loss_percent = 0.5}},
    {"wifi", {.rtt_ms = 130, .jitter_ms = 11, .loss_percent = 3}},
    {"mobile", {.rtt_ms = 470, .jitter_ms = 20, .loss_percent = 8}},
    {"awful", {.rtt_ms = 600, .jitter_ms = 150, .loss_percent = 30, .dup_percent = 2, .burst = 3}},
};

typedef struct key {
    const char *name;
    size_t offset;
    double min, max;
    const char *unit;
} key;

static const key keys[] = {
    {"rtt", offsetof(fh_link_spec, rtt_ms), 0, 10000, "ms"},
    {"jitter", offsetof(fh_link_spec, jitter_ms), 0, 5000, "ms"},
    {"loss", offsetof(fh_link_spec, loss_percent), 0, 100, "percent"},
    {"dup", offsetof(fh_link_spec, dup_percent), 0, 100, "percent"},
    {"burst", offsetof(fh_link_spec, burst), 1, 1000, "datagrams"},
    {"rate", offsetof(fh_link_spec, rate_kbps), 1, 1e7, "kbit/s"},
    {"mtu", offsetof(fh_link_spec, mtu_bytes), 1, 65535, "bytes"},
};

const char *fh_link_preset(int index) {
    return index >= 0 && index < FH_COUNT(presets) ? presets[index].name : NULL;
}

static char *trim(char *text) {
    text += strspn(text, " \t");
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]); end--) {
        text[end - 1] = '\0';
    }
    return text;
}

/* Ends `text` at the first `separator` and returns what follows it, or NULL if there is none. */
static char *split(char *text, char separator) {
    char *found = strchr(text, separator);
    if (!found) {
        return NULL;
    }
    *found = '\0';
    return found + 1;
}

static bool read_number(char *text, double min, double max, double *number) {
    text = trim(text);
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !*end && !strpbrk(text, "xX") && *number >= min && *number <= max;
}

static bool read_outage(char *value, fh_link_spec *spec, fh_error *error) {
    if (spec->outage_count == FH_MAX_LINK_OUTAGES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a link has at most %d outages", FH_MAX_LINK_OUTAGES);
    }
    fh_outage *outage = &spec->outages[spec->outage_count++];
    char *start = split(value, '@');
    if (!start || !read_number(value, 0, 1e9, &outage->seconds) ||
        !read_number(start, 0, 1e9, &outage->start)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "outage takes SECONDS@START, such as outage=2@30, not \"%s%s%s\"", value,
                       start ? "@" : "", start ? start : "");
    }
    return true;
}

static bool read_value(const char *name, char *value, fh_link_spec *spec, fh_error *error) {
    if (strcmp(name, "outage") == 0) {
        return read_outage(value, spec, error);
    }
    fh_suggestion nearest = fh_suggest_for(name);
    fh_suggest(&nearest, "outage");
    for (const key *known = keys; known < keys + FH_COUNT(keys); known++) {
        if (strcmp(name, known->name) != 0) {
            fh_suggest(&nearest, known->name);
            continue;
        }
        double number = 0;
        if (!read_number(value, known->min, known->max, &number)) {
            return fh_fail(error, FH_ERROR_INVALID,
                           "%s takes a plain number from %.0f to %.0f, in %s, not \"%s\"", name,
                           known->min, known->max, known->unit, value);
        }
        memcpy((char *)spec + known->offset, &number, sizeof number);
        return true;
    }
    return fh_fail(
        error, FH_ERROR_INVALID,
        "unknown key \"%s\" (there are rtt, jitter, loss, dup, burst, rate, mtu and outage)%s",
        name, nearest.hint);
}

static bool read_preset(const char *name, bool is_first, fh_link_spec *spec, fh_error *error) {
    fh_suggestion nearest = fh_suggest_for(name);
    for (const preset *known = presets; known < presets + FH_COUNT(presets); known++) {
        if (strcmp(name, known->name) == 0) {
            *spec = known->spec;
            return is_first || fh_fail(error, FH_ERROR_INVALID,
                                       "the preset \"%s\" must come first, and only one", name);
        }
        fh_suggest(&nearest, known->name);
    }
    return fh_fail(error, FH_ERROR_INVALID,
                   "\"%s\" is neither KEY=VALUE, such as rtt=150, nor a preset (lan, broadband, "
                   "wifi, mobile or awful)%s",
                   name, nearest.hint);
}

bool fh_link_parse(const char *text, fh_link_spec *spec, fh_error *error) {
    fh_link_text copy;
    if (snprintf(copy.text, sizeof copy.text, "%s", text) >= (int)sizeof copy.text) {
        return fh_fail(error, FH_ERROR_LIMIT, "a link spec has at most %zu characters",
                       sizeof copy.text - 1);
    }
    fh_link_spec parsed = {0};
    for (char *item = copy.text, *rest = NULL; item; item = rest) {
        rest = split(item, ',');
        char *value = split(item, '=');
        const char *name = trim(item);
        bool is_first = item == copy.text;
        if (!value && !*name && !rest && !is_first) {
            break; /* a trailing comma */
        }
        if (!(value ? read_value(name, value, &parsed, error)
                    : read_preset(name, is_first, &parsed, error))) {
            return false;
        }
    }
    *spec = parsed;
    return true;
}

fh_link_text fh_link_describe(const fh_link_spec *spec) {
    fh_link_text out = {""};
    for (const key *known = keys; known < keys + FH_COUNT(keys); known++) {
        double number = 0;
        memcpy(&number, (const char *)spec + known->offset, sizeof number);
        size_t used = strlen(out.text);
        if (number != 0 || known == keys) {
            (void)snprintf(out.text + used, sizeof out.text - used, "%s%s=%.12g", used ? "," : "",
                           known->name, number);
        }
    }
    for (int i = 0; i < spec->outage_count; i++) {
        size_t used = strlen(out.text);
        (void)snprintf(out.text + used, sizeof out.text - used, ",outage=%.12g@%.12g",
                       spec->outages[i].seconds, spec->outages[i].start);
    }
    return out;
}
