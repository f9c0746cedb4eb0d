/* What the files of this game know of each other. */
#ifndef GAME_H
#define GAME_H

#include <foothold/bot.h>
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>

/* ---- sprint.c ---- */

bool sprint_add_types(fh_rules *rules, fh_error *error);
void sprint_draw(const fh_frame *frame);
void sprint_bot(fh_test_player *player, const fh_pawn *pawn);

/* ---- rocket.c ---- */

enum { MAX_FLASHES = 16 };

/* What a client remembers about the latest blasts. */
typedef struct blast_flashes {
    struct {
        fh_point position;
        float left; /* from 1 down to 0 */
    } shown[MAX_FLASHES];
    unsigned count;
} blast_flashes;

bool rocket_add_types(fh_rules *rules, fh_error *error);
void rocket_show_event(void *state, fh_client *client, const fh_event *event);
void rocket_draw(blast_flashes *flashes, const fh_frame *frame);
void rocket_bot(fh_test_player *player);

/* ---- coins.c ---- */

enum { MAX_COINS = 64 };

/* What the server remembers about the coins. */
typedef struct coin_rules {
    struct {
        fh_point position;
        fh_object_id coin; /* 0 while it is taken */
        fh_tick back_at;
    } spots[MAX_COINS];
    int spot_count;
    double taken;
} coin_rules;

bool coins_add_types(fh_rules *rules, fh_error *error);
void coins_start_level(void *state, fh_server *server);
void coins_keep_scores(void *state, const fh_player_notice *notice);
void coins_tick(void *state, fh_server *server, fh_tick tick);
void coins_reset_scores(fh_server *server);
void coins_draw(const fh_frame *frame);
void coins_bot(fh_test_player *player, const fh_pawn *pawn, fh_input *input);

#endif
