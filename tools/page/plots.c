#include "tools/page/page.h"

enum { WIDTH = 520, HEIGHT = 170, LEFT = 44, RIGHT = 16, TOP = 12, BOTTOM = 24 };

typedef struct plot {
    const char *title, *unit;
    /* NAN where there is nothing to show. */
    double (*value)(const fh_period *period, int series, double clients);
    int series_count;
    const char *const *labels; /* of several series; NULL names the causes of corrections */
    bool bars;                 /* stacked */
} plot;

typedef struct canvas {
    FILE *out;
    const fh_soak_timeline *timeline;
    const plot *plot;
    double clients, seconds, top_value;
} canvas;

static double mean(const fh_period *period, fh_total sum, fh_total per) {
    return period->totals.of[per] > 0 ? fh_totals_ratio(&period->totals, sum, per) : NAN;
}

static double round_trip(const fh_period *period, int series, double clients) {
    (void)clients;
    fh_total sum = series == 0 ? FH_TOTAL_RTT_MS : FH_TOTAL_INTERPOLATION_MS;
    return mean(period, sum, FH_TOTAL_PREDICTED_TICKS);
}

/* A client learns of an outage's losses only afterwards, so the server's count is the better. */
static double snapshot_loss(const fh_period *period) {
    double arrived = mean(period, FH_TOTAL_SNAPSHOTS, FH_TOTAL_SNAPSHOTS_SENT);
    return isnan(arrived) ? fh_totals_loss_percent(&period->totals) : 100 * fmax(1 - arrived, 0);
}

static double loss(const fh_period *period, int series, double clients) {
    (void)clients;
    return series == 0 ? snapshot_loss(period)
                       : 100 * mean(period, FH_TOTAL_MISSED_INPUTS, FH_TOTAL_CLIENT_TICKS);
}

static double input_buffer(const fh_period *period, int series, double clients) {
    (void)series;
    (void)clients;
    return mean(period, FH_TOTAL_INPUT_WAIT, FH_TOTAL_INPUTS);
}

static double rollback_depth(const fh_period *period, int series, double clients) {
    (void)series;
    (void)clients;
    return period->deepest_rollback;
}

static double corrections(const fh_period *period, int series, double clients) {
    (void)clients;
    return mean(period, (fh_total)(FH_TOTAL_CORRECTIONS + series), FH_TOTAL_SECONDS);
}

static double bandwidth(const fh_period *period, int series, double clients) {
    fh_total sum = series == 0 ? FH_TOTAL_BYTES_DOWN : FH_TOTAL_BYTES_UP;
    return mean(period, sum, FH_TOTAL_SECONDS) / clients / 1000;
}

static double value_at(const canvas *on, int period, int series) {
    return on->plot->value(&on->timeline->periods[period], series, on->clients);
}

static const char *colour_of(const plot *shown, int series) {
    if (shown->value == corrections) {
        return fh_cause_name((fh_cause)series);
    }
    return series == 0 ? "first" : "second";
}

static double highest_value(const canvas *on) {
    double highest = 0;
    for (int period = 0; period < on->timeline->period_count; period++) {
        double stack = 0;
        for (int series = 0; series < on->plot->series_count; series++) {
            stack = (on->plot->bars ? stack : 0) + fmax(value_at(on, period, series), 0);
            highest = fmax(highest, stack);
        }
    }
    return highest > 0 ? highest : 1;
}

/* 1, 2 or 5 times a power of ten, of which at most `steps` cover the span. */
static double round_step(double span, int steps) {
    double power = pow(10, floor(log10(span / steps)));
    double needed = span / steps / power;
    return power * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

static double x_of(const canvas *on, double seconds) {
    return LEFT + (WIDTH - LEFT - RIGHT) * seconds / on->seconds;
}

static double y_of(const canvas *on, double value) {
    return HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * value / on->top_value;
}

static void draw_axes(canvas *on) {
    double highest = highest_value(on);
    double step = round_step(highest, 4);
    int rules = (int)ceil(highest / step);
    on->top_value = rules * step;
    for (int i = 0; i <= rules; i++) {
        double y = y_of(on, i * step);
        (void)fprintf(on->out,
                      "<path class=\"rule\" d=\"M%d %.1fH%d\"/>"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g</text>\n",
                      LEFT, y, WIDTH - RIGHT, LEFT - 8, y + 4, i * step);
    }
    double unit = on->seconds > 600 ? 60 : 1;
    step = round_step(on->seconds / unit, 7);
    for (int i = 0; i * step * unit <= on->seconds * 1.01; i++) {
        (void)fprintf(on->out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%g %s</text>\n",
                      x_of(on, i * step * unit), HEIGHT - 6, i * step, unit > 1 ? "min" : "s");
    }
}

static double start_of(const canvas *on, int period) {
    return period > 0 ? on->timeline->periods[period - 1].end : 0;
}

static void draw_line(const canvas *on, int series) {
    (void)fprintf(on->out, "<path class=\"line %s\" d=\"", colour_of(on->plot, series));
    bool pen_is_down = false;
    for (int period = 0; period < on->timeline->period_count; period++) {
        double value = value_at(on, period, series);
        double middle = (start_of(on, period) + on->timeline->periods[period].end) / 2;
        if (!isnan(value)) {
            (void)fprintf(on->out, "%c%.1f %.1f%s", pen_is_down ? 'L' : 'M', x_of(on, middle),
                          y_of(on, value), pen_is_down ? "" : "h0");
        }
        pen_is_down = !isnan(value);
    }
    (void)fputs("\"/>\n", on->out);
}

/* Each bar stands on those of the later series, which puts the gravest causes lowest. */
static void draw_bars(const canvas *on, int series) {
    (void)fprintf(on->out, "<path class=\"bar %s\" d=\"", colour_of(on->plot, series));
    for (int period = 0; period < on->timeline->period_count; period++) {
        double base = 0;
        for (int under = series + 1; under < on->plot->series_count; under++) {
            base += value_at(on, period, under);
        }
        double value = value_at(on, period, series);
        double left = x_of(on, start_of(on, period));
        double right = x_of(on, on->timeline->periods[period].end) - 0.6;
        if (value > 0) {
            (void)fprintf(on->out, "M%.1f %.1fH%.1fV%.1fH%.1fz", left, y_of(on, base), right,
                          y_of(on, base + value), left);
        }
    }
    (void)fputs("\"/>\n", on->out);
}

static void draw_plot(canvas on) {
    const plot *shown = on.plot;
    (void)fprintf(on.out,
                  "<figure class=\"card\"><figcaption>%s <small>%s</small></figcaption>\n"
                  "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s over time\">\n",
                  shown->title, shown->unit, WIDTH, HEIGHT, shown->title);
    draw_axes(&on);
    for (int series = 0; series < shown->series_count; series++) {
        (shown->bars ? draw_bars : draw_line)(&on, series);
    }
    (void)fputs("</svg><div class=\"keys\">", on.out);
    for (int series = 0; series < shown->series_count && shown->series_count > 1; series++) {
        const char *colour = colour_of(shown, series);
        fh_html_key(on.out, colour, shown->labels ? shown->labels[series] : colour);
    }
    (void)fputs("</div></figure>\n", on.out);
}

void fh_page_plots(FILE *out, const fh_page *page) {
    static const char *const delays[] = {"round trip", "interpolation buffer"};
    static const char *const losses[] = {"snapshots lost", "inputs missed"};
    static const char *const ways[] = {"down", "up"};
    static const plot plots[] = {
        {"Round trip", "ms", round_trip, 2, delays},
        {"Loss", "percent", loss, 2, losses},
        {"Input buffer", "ticks that an input waits at the server", input_buffer, 1},
        {"Rollback depth", "ticks, of the deepest correction", rollback_depth, 1, .bars = true},
        {"Corrections by cause", "a second, over all clients", corrections, FH_CAUSE_COUNT,
         .bars = true},
        {"Bandwidth", "kB/s a client", bandwidth, 2, ways},
    };
    const fh_soak_timeline *timeline = page->timeline;
    (void)fputs("<h2>Over time</h2>\n<div class=\"plots\">\n", out);
    for (int i = 0; i < FH_COUNT(plots); i++) {
        draw_plot((canvas){out, timeline, &plots[i], fh_report_value(page->report, "clients"),
                           timeline->periods[timeline->period_count - 1].end});
    }
    (void)fputs("</div>\n", out);
}
