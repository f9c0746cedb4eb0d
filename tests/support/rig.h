/* The harness as tests use it: each client has a link, a frame rate and a clock of its own, and
 * what the server and each client saw is kept. */
#ifndef FH_TESTS_RIG_H
#define FH_TESTS_RIG_H

#include "shared/base/arena.h"
#include "tools/harness/harness.h"

#define FH_LOSSY "rtt=150,jitter=20,loss=5"
/* A level's text: a floor 400 m wide with spawns 10 m apart, and then more solids. */
#define FH_FLOOR_WITH(solids, rest)                                                                \
    "{\"spawns\": [{\"position\": [0, 0, 0]}, {\"position\": [10, 0, 0]},"                         \
    "{\"position\": [20, 0, 0]}, {\"position\": [30, 0, 0]}], \"solids\": ["                       \
    "{\"shape\": \"box\", \"size\": [400, 1, 400], \"position\": [0, -0.5, 0]}" solids "]" rest    \
    "}"
#define FH_FLOOR FH_FLOOR_WITH("", "")

enum { FH_RIG_SEATS = 20, FH_RIG_VIEW = 256 };

typedef struct fh_rig fh_rig;

typedef struct fh_seat {
    fh_rig *rig;
    fh_test_client *in_harness;
    fh_machine *machine; /* this and the next are the test client's */
    fh_client *client;
    fh_client_def def;    /* for fh_rig_connect */
    double frame_seconds; /* 1/60 at first */
    double clock_speed;   /* 1 at first */
    double last_frame, clock;
    fh_input input; /* handed in every frame, after which its presses are cleared */
    bool is_bot;
    fh_bot bot;
    void (*after_frame)(struct fh_seat *seat);
    void *user;
    fh_list events, corrections;
} fh_seat;

struct fh_rig {
    fh_harness *harness;
    fh_virtual *network; /* this and the next are the harness's */
    fh_server *server;
    fh_server_def def; /* for fh_rig_start */
    fh_seat seats[FH_RIG_SEATS];
    int seat_count;
    fh_list events, notices;
};

/* These fail the test if they fail. */
fh_level *fh_test_level(const char *json);
fh_rig *fh_rig_create(uint64_t seed);
/* `level` is JSON text, or NULL for the showcase. */
void fh_rig_start(fh_rig *rig, const char *level);
fh_rig *fh_rig_hosting(const char *level);
void fh_rig_stop(fh_rig *rig);
void fh_rig_destroy(fh_rig *rig);

fh_seat *fh_rig_seat(fh_rig *rig, const char *link);
/* Gives the seat a new client. */
void fh_rig_connect(fh_seat *seat);
/* Runs until every client has settled. */
void fh_rig_settle(fh_rig *rig);
/* A seat, connected and settled. */
fh_seat *fh_rig_join(fh_rig *rig, const char *link);
void fh_rig_leave(fh_seat *seat);

void fh_rig_run(fh_rig *rig, double seconds);
/* Blocks the server's loop, or a client's, for this long. */
void fh_rig_stall(fh_rig *rig, double seconds);
void fh_seat_stall(fh_seat *seat, double seconds);
/* Returns how long it took. Fails the test after `limit` seconds. */
double fh_rig_await(fh_seat *seat, fh_client_phase phase, double limit);
double fh_rig_now(const fh_rig *rig);
fh_tick fh_rig_tick(const fh_rig *rig);

fh_pawn_id fh_seat_pawn(const fh_seat *seat);
fh_client_stats fh_seat_stats(const fh_seat *seat);
fh_player_stats fh_seat_on_server(const fh_seat *seat);
/* As the server has it. */
fh_point fh_seat_position(const fh_seat *seat);
/* False if the pawn is not in the seat's view. */
bool fh_seat_sees(fh_seat *seat, fh_pawn_id id, fh_pawn *pawn);
/* An effect at a tick; 0 means at once, which is a surprise. */
void fh_rig_effect(fh_rig *rig, fh_pawn_id pawn, fh_tick tick, const fh_effect *effect,
                   const void *data);
void fh_rig_teleport(fh_rig *rig, fh_pawn_id pawn, double x, double y, double z);
int fh_count_events(const fh_list *events, fh_pawn_id pawn, const fh_event_type *type,
                    fh_certainty certainty);
/* Fails the test unless every correction so far had this cause. Returns how many there were. */
int fh_seat_corrected_only_by(const fh_seat *seat, fh_cause cause);

#endif
