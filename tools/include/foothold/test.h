/* The sync test and the soak, on a game's own rules, level and bot. Link libfoothold-test ahead of
 * libfoothold, with -ldl. Linux only.
 *
 *     fh_test_def def = fh_test_defaults();
 *     def.rules = rules;
 *     def.level = level;
 *     def.bot = climb_ladders;
 *     def.require = (const char *const[]){"events.ladder_grab>0", NULL};
 *     if (!fh_synctest(&def, &error) || !fh_soak(&def, &error)) {
 *         fprintf(stderr, "%s\n", error.message);
 *         return 1;
 *     }
 */
#ifndef FOOTHOLD_TEST_H
#define FOOTHOLD_TEST_H

#include <foothold/bot.h>
#include <foothold/server.h>

FH_BEGIN_C

/* What may befall a test. The sync test knows only FH_CHAOS_PARTS. */
enum {
    FH_CHAOS_JOINS = 1,   /* players leave, and others join */
    FH_CHAOS_STALLS = 2,  /* a client's or the server's loop stops for a while */
    FH_CHAOS_OUTAGES = 4, /* one client's link drops everything for a while */
    FH_CHAOS_PARTS = 8    /* orders of every built-in kind; guides, doors and settings change */
};

typedef struct fh_test_def {
    const fh_level *level; /* NULL means the showcase */
    const fh_rules *rules; /* those of fh_game_rules bring the game's server, clients and bot */
    const fh_setting *settings; /* on top of the level's */
    int setting_count;
    int tick_rate;
    int players;
    double duration; /* of game time, which passes as fast as the CPU allows */
    uint64_t seed;   /* the same seed gives the same run */
    fh_tick start_tick;

    /* Called once for each new tick of each player. `input` arrives holding the built-in bot's
     * choice. NULL leaves it at that. */
    void (*bot)(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input);
    void *user;

    bool surprises; /* launches, teleports, and changes of settings and guides */
    unsigned chaos;
    bool check_geometry; /* clear it if a mode of yours passes through walls on purpose */
    /* Budgets on the report's fields, such as "events.jump>=10", ending with NULL. The sync test
     * passes over those that only a soak can know. */
    const char *const *require;
    const char *report_path; /* for the JSON report, or NULL */
    fh_logger logger;        /* gets warnings, and the summary as FH_LOG_INFO */

    /* The soak's alone. */
    const char *link; /* such as "wifi" or "rtt=150,jitter=20,loss=5"; NULL is a perfect one */
    bool predict_remotes;
    int snapshot_rate;
    const char *html_path;   /* for the page of plots, or NULL */
    const char *dump_folder; /* for what led to an unexplained correction, or NULL */

    /* A whole game under the soak. Each gets `user`, and may be NULL. The first two add the game's
     * callbacks to a def, the second whenever a player joins. The third gets that player's events.
     */
    void (*prepare_server)(void *user, fh_server_def *def);
    void (*prepare_client)(void *user, int player, fh_client_def *def);
    void (*on_event)(void *user, int player, const fh_event *event);
    /* At the end `on_tick` stops, and every client has to come to hold the server's objects and to
     * have had its reliable messages. Then this may fail the test, for a reason put in `error`. */
    bool (*judge)(void *user, fh_server *server, fh_client *const *clients, int count,
                  fh_error *error);

    /* A step fault, such as a NaN or an event that is not registered, fails either test. Clear this
     * to have them only logged and counted. */
    bool check_step_faults;

    int input_delay_ticks; /* for the soak's clients, as in fh_client_def */

    /* The name of a marker, or NULL. The bots stay within `area_radius` of it, and the server
     * brings back any player that strays, and any body that began there. */
    const char *area;
    double area_radius; /* 0 means 20 m */
} fh_test_def;

/* Four players for a minute on "wifi", with surprises and both checks. */
FH_API fh_test_def fh_test_defaults(void);

/* Both give FH_ERROR_CHECK, with the first failure as the message, if the test ran and failed. */

/* With no network: rolls back and resimulates at every tick, through the wire encoding. A failure
 * names the first tick and field that differ. */
FH_API bool fh_synctest(const fh_test_def *def, fh_error *error);
/* A real server and clients on a virtual clock and network. It fails on an unexplained correction,
 * a geometry violation, a step fault, a disconnect or a missed budget. */
FH_API bool fh_soak(const fh_test_def *def, fh_error *error);

FH_END_C
#endif
