#include "proto/link/link.h"
#include "proto/link/transit.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <math.h>

static fh_link_spec spec_of(const char *text) {
    fh_link_spec spec;
    fh_error error;
    cr_assert(fh_link_parse(text, &spec, &error), "%s", error.message);
    return spec;
}

static fh_link link_of(const char *text) {
    fh_link_spec spec = spec_of(text);
    return fh_link_from(&spec, 1, 0, 0);
}

Test(spec, presets_overrides_and_loose_typing) {
    static const char *const cases[][2] = {
        {"lan", "rtt=2"},
        {"broadband", "rtt=60,jitter=5,loss=0.5"},
        {"wifi", "rtt=130,jitter=11,loss=3"},
        {"mobile", "rtt=470,jitter=20,loss=8"},
        {"awful", "rtt=600,jitter=150,loss=30,dup=2,burst=3"},
        {"wifi,loss=0,outage=2@30,outage=.5@40", "rtt=130,jitter=11,outage=2@30,outage=0.5@40"},
        {" rate = 64 , rtt=1e2,", "rtt=100,rate=64"},
        {"loss=100", "rtt=0,loss=100"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        for (int form = 0; form < 2; form++) {
            fh_link_spec spec = spec_of(cases[i][form]);
            fh_link_text described = fh_link_describe(&spec);
            cr_assert_str_eq(described.text, cases[i][1]);
        }
    }
    cr_assert_str_eq(fh_link_preset(4), "awful");
    cr_assert_null(fh_link_preset(5));
}

Test(spec, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"wfii", "did you mean \"wifi\""},
        {"rtt=1,jiter=2", "did you mean \"jitter\""},
        {"rtt=150ms", "in ms, not \"150ms\""},
        {"rtt=", "rtt takes"},
        {"rtt=-1", "from 0 to 10000"},
        {"loss=101", "from 0 to 100"},
        {"loss=nan", "loss takes"},
        {"burst=0.5", "from 1 to"},
        {"rtt=1,wifi", "must come first"},
        {"outage=2", "SECONDS@START"},
        {"outage=2@x", "not \"2@x\""},
        {"", "KEY=VALUE"},
        {"rtt=1,,loss=2", "KEY=VALUE"},
        {"outage=1@1,outage=1@2,outage=1@3,outage=1@4,outage=1@5,outage=1@6,outage=1@7,outage=1@8,"
         "outage=1@9",
         "at most 8"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_link_spec spec = {.rtt_ms = 7};
        fh_error error;
        cr_assert_not(fh_link_parse(cases[i][0], &spec, &error), "%s", cases[i][0]);
        fh_assert_contains(error.message, cases[i][1]);
        cr_assert_eq(spec.rtt_ms, 7);
    }
}

typedef struct census {
    double loss, duplication, run, least_delay, mean_delay, most_delay;
} census;

static census take_census(const char *text) {
    enum { SENT = 200000 };
    fh_link link = link_of(text);
    double lost = 0, doubled = 0, runs = 0, total = 0;
    census result = {.least_delay = INFINITY};
    for (int i = 0, last = 1; i < SENT; i++) {
        double arrivals[2], now = i * 0.01;
        int copies = fh_link_carry(&link, FH_DOWN, now, 100, arrivals);
        lost += copies == 0;
        runs += copies == 0 && last > 0;
        doubled += copies == 2;
        last = copies;
        if (copies > 0) {
            total += arrivals[0] - now;
            result.least_delay = fmin(result.least_delay, arrivals[0] - now);
            result.most_delay = fmax(result.most_delay, arrivals[0] - now);
        }
    }
    cr_assert_eq((double)link.lanes[FH_DOWN].counters.dropped, lost);
    result.loss = lost / SENT;
    result.duplication = doubled / (SENT - lost);
    result.run = lost / runs;
    result.mean_delay = total / (SENT - lost);
    return result;
}

Test(link, delivers_what_the_spec_says) {
    census awful = take_census("awful");
    cr_assert_float_eq(awful.loss, 0.30, 0.008);
    cr_assert_float_eq(awful.run, 3, 0.06);
    cr_assert_float_eq(awful.duplication, 0.02, 0.002);
    cr_assert_float_eq(awful.least_delay, 0.150, 0.001);
    cr_assert_float_eq(awful.mean_delay, 0.300, 0.001);
    cr_assert_float_eq(awful.most_delay, 0.450, 0.001);
    census independent = take_census("loss=20");
    cr_assert_float_eq(independent.loss, 0.2, 0.004);
    cr_assert_float_eq(independent.run, 1.25, 0.02);
    cr_assert_float_eq(take_census("loss=80,burst=1").loss, 0.8, 0.005);
    cr_assert_eq(take_census("loss=100,burst=2").loss, 1);
    cr_assert_eq(take_census("rtt=10,jitter=50").least_delay, 0);
}

Test(link, an_outage_counts_from_the_start_and_takes_both_ways) {
    fh_link link = link_of("outage=2@30");
    link.start = 100;
    double arrivals[2];
    for (fh_way way = FH_UP; way <= FH_DOWN; way++) {
        cr_assert_eq(fh_link_carry(&link, way, 129.99, 1, arrivals), 1);
        cr_assert_eq(fh_link_carry(&link, way, 130, 1, arrivals), 0);
        cr_assert_eq(fh_link_carry(&link, way, 131.99, 1, arrivals), 0);
        cr_assert_eq(fh_link_carry(&link, way, 132, 1, arrivals), 1);
    }
}

Test(link, a_capped_rate_queues_and_then_drops) {
    fh_link link = link_of("rate=80");
    int carried = 0;
    double arrivals[2] = {0};
    for (int i = 0; i < 10000; i++) {
        carried += fh_link_carry(&link, FH_UP, i * 0.001, 100, arrivals);
        cr_assert_lt(arrivals[0] - i * 0.001, 0.261);
    }
    cr_assert(carried >= 1024 && carried <= 1026, "%d in 10.25 s at 100 a second", carried);
}

Test(link, each_stream_and_way_has_luck_of_its_own) {
    fh_link_spec spec = spec_of("rtt=100,jitter=50");
    double arrivals[5][2];
    static const int cases[5][3] = {{1, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 1}};
    for (int i = 0; i < 5; i++) {
        fh_link link = fh_link_from(&spec, (uint64_t)cases[i][0], (uint64_t)cases[i][1], 0);
        cr_assert_eq(fh_link_carry(&link, (fh_way)cases[i][2], 0, 1, arrivals[i]), 1);
        cr_assert_eq(arrivals[i][0] == arrivals[0][0], i < 2);
    }
}

Test(transit, gives_the_earliest_first_and_keeps_ties_in_order) {
    fh_transit transit = {0};
    fh_random random = fh_random_from(1, 0);
    for (uint64_t i = 0; i < 1000; i++) {
        fh_transit_add(&transit, fh_random_below(&random, 50), i, &i, sizeof i);
    }
    double last = -1;
    for (int i = 0; i < 1000; i++) {
        const fh_transit_datagram *next = fh_transit_next(&transit);
        double order = next->arrival * 1000 + (double)next->label;
        cr_assert(order > last && memcmp(next->bytes, &next->label, sizeof next->label) == 0);
        last = order;
        fh_transit_remove_next(&transit);
    }
    cr_assert(!fh_transit_next(&transit) && transit.held_bytes == 0);
    fh_transit_clear(&transit);
}
