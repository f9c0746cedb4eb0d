/* The whole server, with encryption, on loopback UDP at 60 ticks and 30 snapshots a second. What is
 * compared takes turns half a second of game time at a time, so that a busy machine slows all
 * alike. It builds its own levels, since few are wide enough for a thousand players. */
#include "tests/bench/server/bare.h"
#include "tests/bench/server/load.h"
#include "tests/bench/support/must.h"
#include "tests/bench/support/results.h"

#include <sys/resource.h>

enum { MOST = 2000, MANY = 1024, FEW = 100, CROWD = 512 };
enum { TURN_TICKS = 30, TURNS = 8, OPEN_FILES = 4096 };

static const double wide_spacing = 11.9, tight_spacing = 1;

static load *spread_out(int players, int threads) {
    return load_create((load_def){players, threads, wide_spacing, .furnished = true});
}

static double us_each(double seconds, int ticks, int players) {
    return seconds * 1e6 / ticks / players;
}

static void report_load(fh_results *results, load_totals totals, int players) {
    fh_results_figure(results, "pawns in a snapshot",
                      (double)totals.remote_updates / (double)totals.snapshots, "");
    fh_results_figure(results, "snapshots a second for each",
                      60.0 * (double)totals.snapshots / totals.ticks / players, "");
    fh_results_figure(results, "a sealed snapshot",
                      (double)totals.snapshot_bytes / (double)totals.snapshots, "bytes");
    fh_results_figure(results, "CPU for each player-tick",
                      us_each(totals.cpu_seconds, totals.ticks, players), "us");
    fh_results_figure(results, "longest tick", totals.longest_seconds * 1000, "ms");
    fh_results_figure(results, "ticks whose CPU time fits",
                      100 - 100.0 * totals.heavy_ticks / totals.ticks, "%");
    fh_results_at_least(results, "ticks on time", 100 - 100.0 * totals.late_ticks / totals.ticks,
                        "%", 99);
}

/* Its messages are as large as the load's have been so far. */
static bare *bare_beside(load *ours, int players) {
    load_run(ours, TURN_TICKS);
    load_totals first = load_so_far(ours);
    load_forget(ours);
    return bare_create(players, (size_t)(first.input_bytes / first.inputs),
                       (size_t)(first.snapshot_bytes / first.snapshots));
}

static void compare_with_bare(fh_results *results, load *many, load *few) {
    bare *bare_many = bare_beside(many, MANY), *bare_few = bare_beside(few, FEW);
    double floor_many = 0, floor_few = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        load_run(many, TURN_TICKS);
        load_run(few, TURN_TICKS);
        floor_many += bare_run(bare_many, TURN_TICKS);
        floor_few += bare_run(bare_few, TURN_TICKS);
    }
    bare_destroy(bare_many);
    bare_destroy(bare_few);

    load_totals of_many = load_so_far(many), of_few = load_so_far(few);
    fh_results_heading(results, "%d players, spread out", MANY);
    report_load(results, of_many, MANY);
    fh_results_figure(results, "bare ENet, for each player-tick",
                      us_each(floor_many, of_many.ticks, MANY), "us");
    fh_results_at_most(results, "CPU over bare ENet", of_many.cpu_seconds / floor_many, "times",
                       2.2);
    fh_results_heading(results, "%d players, at the same density", FEW);
    report_load(results, of_few, FEW);
    fh_results_figure(results, "bare ENet, for each player-tick",
                      us_each(floor_few, of_few.ticks, FEW), "us");
    fh_results_heading(results, "CPU, from %d to %d players", FEW, MANY);
    fh_results_at_most(results, "more for each",
                       100 * (of_many.cpu_seconds / of_few.cpu_seconds * FEW / MANY - 1), "%", 30);
    fh_results_figure(results, "more for each, of bare ENet",
                      100 * (floor_many / floor_few * FEW / MANY - 1), "%");
}

/* What a server needs for its first player is left out, or it would flatter the larger one. */
static void compare_memory(fh_results *results, size_t many, size_t few) {
    size_t one = load_destroy(spread_out(1, 1));
    double each = (double)(many - one) / (MANY - 1), each_of_few = (double)(few - one) / (FEW - 1);
    fh_results_heading(results, "Memory, from %d to %d players", FEW, MANY);
    fh_results_at_most(results, "more for each", 100 * (each / each_of_few - 1), "%", 30);
    fh_results_at_most(results, "for each", each / 1024, "KiB", 128);
}

static void compare_threads(fh_results *results, load *single) {
    load *loads[] = {single, spread_out(MANY, 2)};
    load_forget(single);
    for (int turn = 0; turn < TURNS; turn++) {
        load_run(loads[turn % 2], TURN_TICKS);
    }
    load_totals one = load_so_far(loads[0]), two = load_so_far(loads[1]);
    fh_results_heading(results, "Stepping and encoding a tick for %d players", MANY);
    fh_results_figure(results, "one thread", one.working_seconds * 1000 / one.ticks, "ms");
    fh_results_figure(results, "two threads", two.working_seconds * 1000 / two.ticks, "ms");
    fh_results_at_least(results, "speed of two over one", one.working_seconds / two.working_seconds,
                        "times", 1.6);
    load_destroy(loads[1]);
}

/* The sockets stay on one thread, so the whole tick is given beside the part that threads share. */
static void measure_most(fh_results *results) {
    load *most = spread_out(MOST, 2);
    load_run(most, TURNS * TURN_TICKS);
    load_totals totals = load_so_far(most);
    fh_results_heading(results, "%d players, on two threads", MOST);
    fh_results_figure(results, "stepping and encoding a tick",
                      totals.working_seconds * 1000 / totals.ticks, "ms");
    fh_results_at_least(results, "ticks in which those are on time",
                        100 - 100.0 * totals.long_working_ticks / totals.ticks, "%", 99);
    fh_results_figure(results, "ticks on time with the sockets too",
                      100 - 100.0 * totals.late_ticks / totals.ticks, "%");
    load_destroy(most);
}

static void measure_crowd(fh_results *results) {
    load *crowd = load_create((load_def){CROWD, 1, tight_spacing, .witnessed = true});
    load_run(crowd, TURNS * TURN_TICKS);
    load_totals totals = load_so_far(crowd);
    fh_results_heading(results, "%d players, one to a square metre", CROWD);
    report_load(results, totals, CROWD);
    fh_results_figure(results, "longest that a pawn went unseen",
                      totals.longest_unseen_ticks * 1000.0 / 60, "ms");
    load_destroy(crowd);
}

int main(int argc, char **argv) {
    (void)argc;
    struct rlimit files;
    fh_must(getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_max >= OPEN_FILES,
            "the bots need 4,096 open files; see ulimit -Hn");
    files.rlim_cur = OPEN_FILES;
    fh_must(setrlimit(RLIMIT_NOFILE, &files) == 0, "the limit on open files could not be set");

    fh_results *results = fh_results_open(argv[0]);
    load *many = spread_out(MANY, 1), *few = spread_out(FEW, 1);
    compare_with_bare(results, many, few);
    compare_threads(results, many);
    size_t many_bytes = load_destroy(many);
    compare_memory(results, many_bytes, load_destroy(few));
    measure_most(results);
    measure_crowd(results);
    return fh_results_close(results);
}
