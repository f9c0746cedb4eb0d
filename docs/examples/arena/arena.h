/* Arena: a small first-person shooter. Players shoot, fire rockets, die, watch whoever killed them,
 * and come back. A switch opens the door to a room where a medkit appears.
 *
 *     types.c    what a pawn and a rocket do, and what travels; on both ends
 *     rules.c    what the server decides
 *     screen.c   what a player sees
 *     bot.c      a player for soaks and offline play
 *     game.c     the description that the programs load
 */
#ifndef ARENA_H
#define ARENA_H

#include <foothold/bot.h>
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>

enum { MAX_PLAYERS = 256, FULL_HEALTH = 100, NEWS_BYTES = 120 };

#define EYE_HEIGHT 1.5F
#define BLAST_RADIUS 3.0F

/* ---- types.c ---- */

typedef struct triggers {
    bool shoot, fire_rocket;
} triggers;

typedef struct fighter {
    int32_t health;
    float reload; /* seconds until the next shot or rocket */
} fighter;

typedef struct wound {
    int32_t damage, attacker; /* a medkit's damage is negative */
} wound;

typedef struct medkit {
    fh_point position;
} medkit;

typedef struct rocket {
    fh_point position;
    fh_vec3 velocity;
    float fuse; /* seconds left */
} rocket;

typedef struct blast {
    fh_point position;
} blast;

typedef struct score {
    int32_t pawn, kills, medkits;
} score;

typedef struct tracer {
    fh_point from, to;
    int32_t shooter;
} tracer;

extern const fh_block trigger_block, fighter_block;
extern const fh_event_type shot, fired, exploded, died;
extern const fh_effect hurt;
extern const fh_object_type medkit_type, rocket_type, score_type;
extern const fh_message_type chat, news, tracer_type;

bool add_types(fh_rules *rules, fh_error *error);
fh_cast ray_of_shot(const fh_aim *aim);

/* ---- rules.c ---- */

typedef struct referee {
    fh_object_id medkit;
    fh_tick medkit_due, door_shuts;
    uint32_t spawns_used;
    int kills, medkits_placed, medkits_taken;
    fh_error trouble; /* the last call that failed */
} referee;

void start_level(void *state, fh_server *server);
void on_player(void *state, const fh_player_notice *notice);
void on_chat(void *state, fh_server *server, const fh_message *message);
void on_event(void *state, fh_server *server, const fh_event *event);
void on_tick(void *state, fh_server *server, fh_tick tick);

/* ---- screen.c ---- */

/* Each `seconds` counts down for as long as the thing is shown. */
typedef struct screen {
    struct {
        tracer line;
        float seconds;
    } tracers[32];
    struct {
        char text[NEWS_BYTES + 1];
        float seconds;
    } news[5];
    struct {
        blast seen;
        float seconds;
    } blasts[16];
    float hit_seconds;
    unsigned tracer_count, blast_count;
} screen;

void show_event(void *state, fh_client *client, const fh_event *event);
void show_message(void *state, fh_client *client, const fh_message *message);
void draw(void *state, const fh_frame *frame);

/* ---- bot.c ---- */

void play(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input);

#endif
