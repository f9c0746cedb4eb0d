#include "proto/cli/common_flags.h"

#include "proto/cli/files.h"

fh_flag fh_level_flag(const char **path) {
    return (fh_flag){"--level", "FILE", "The level (default: the built-in showcase).",
                     .text = path};
}

static bool parse_link(void *custom, const char *text, fh_error *error) {
    fh_link_option *link = custom;
    link->text = text;
    return fh_link_parse(text, &link->spec, error);
}

fh_flag fh_link_flag(fh_link_option *link) {
    return (fh_flag){"--link", "SPEC",
                     "Make the network worse. A preset (lan, broadband, wifi, mobile, awful), then "
                     "or instead any of rtt=MS, jitter=MS, loss=PERCENT, dup=PERCENT, burst=N, "
                     "rate=KBIT and outage=SECONDS@START, joined by commas.",
                     .custom = link, .parse = parse_link};
}

fh_flag fh_tick_rate_flag(int *tick_rate) {
    return (fh_flag){"--tick-rate",
                     "HZ",
                     "Ticks a second, from 20 to 128 (default 60).",
                     .integer = tick_rate,
                     .min = FH_MIN_TICK_RATE,
                     .max = FH_MAX_TICK_RATE};
}

fh_flag fh_duration_flag(double *seconds, const char *help) {
    return (fh_flag){"--duration", "S", help, .number = seconds, .min = 0.01, .max = 1e8};
}

static bool parse_output(void *custom, const char *text, fh_error *error) {
    *(const char **)custom = text;
    return fh_check_writable(text, error);
}

fh_flag fh_output_flag(const char *name, const char **path, const char *help) {
    return (fh_flag){name, "FILE", help, .custom = path, .parse = parse_output};
}

fh_flag fh_report_flag(const char **path) {
    return fh_output_flag("--report", path, "Write the results as JSON.");
}

static bool parse_folder(void *custom, const char *text, fh_error *error) {
    *(const char **)custom = text;
    return fh_make_folder(text, error);
}

fh_flag fh_dumps_flag(const char **folder) {
    return (fh_flag){"--dumps", "DIR",
                     "Save what led to an unexplained correction, for \"foothold replay verify\".",
                     .custom = folder, .parse = parse_folder};
}

fh_flag fh_predict_remotes_flag(bool *enabled) {
    return (fh_flag){"--predict-remotes", NULL,
                     "Predict the nearest other pawns too, instead of interpolating them.",
                     .given = enabled};
}
