/* Coins and scores. The server alone decides who takes a coin, and clients are sent both as
 * objects. A coin lies at each marker of the level that is tagged "coin". */
#include "game.h"

#include <stdio.h>

enum { MAX_PLAYERS = 256, SECONDS_GONE = 5, SCORES_SHOWN = 10 };

typedef struct coin {
    fh_point position;
} coin;

typedef struct score {
    int32_t pawn, coins;
} score;

/* Without FH_FIELD_SHARED, only an object's owner would be sent the field. */
static const fh_field coin_fields[] = {
    {FH_FIELD(coin, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED}};
static const fh_field score_fields[] = {
    {FH_FIELD(score, pawn, FH_FIELD_INT), .flags = FH_FIELD_SHARED},
    {FH_FIELD(score, coins, FH_FIELD_INT), .flags = FH_FIELD_SHARED}};

static const fh_object_type coin_type = {"coin", FH_TABLE(coin, coin_fields)};
static const fh_object_type score_type = {"score", FH_TABLE(score, score_fields)};

bool coins_add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_object(rules, &coin_type, error) &&
           fh_rules_add_object(rules, &score_type, error);
}

/* ---- On the server ---- */

/* The last level's coins went with it. Scores have no position, so they stay. */
void coins_start_level(void *state, fh_server *server) {
    coin_rules *rules = state;
    *rules = (coin_rules){.taken = rules->taken};
    const fh_level *level = fh_world_level(fh_server_world(server));
    const fh_place *marker = NULL;
    for (int i = 0; (marker = fh_level_marker(level, i)) && rules->spot_count < MAX_COINS; i++) {
        if (fh_label_has_tag(&marker->label, "coin")) {
            rules->spots[rules->spot_count++].position = marker->position;
        }
    }
}

/* Its id is 0 if the pawn has no player. */
static fh_object score_of(const fh_server *server, fh_pawn_id pawn) {
    fh_object scores[MAX_PLAYERS];
    for (int i = fh_server_objects(server, &score_type, scores, MAX_PLAYERS); i-- > 0;) {
        if (scores[i].owner == pawn) {
            return scores[i];
        }
    }
    return (fh_object){0};
}

void coins_keep_scores(void *state, const fh_player_notice *notice) {
    (void)state;
    if (notice->presence == FH_PLAYER_JOINED) {
        fh_new_object object = {&score_type, &(score){(int32_t)notice->pawn}, notice->pawn};
        (void)fh_server_add_object(notice->server, &object, NULL);
    } else if (notice->presence == FH_PLAYER_LEFT) {
        (void)fh_server_remove_object(notice->server, score_of(notice->server, notice->pawn).id,
                                      NULL);
    }
}

static void add_coin_to_score(fh_server *server, fh_pawn_id pawn) {
    fh_object object = score_of(server, pawn);
    if (object.id) {
        score changed = *(const score *)object.data;
        changed.coins++;
        (void)fh_server_set_object(server, object.id, &changed, NULL);
    }
}

void coins_tick(void *state, fh_server *server, fh_tick tick) {
    coin_rules *rules = state;
    fh_tick ticks_gone = SECONDS_GONE * (fh_tick)fh_world_tick_rate(fh_server_world(server));
    for (int i = 0; i < rules->spot_count; i++) {
        fh_point position = rules->spots[i].position;
        fh_object_id *id = &rules->spots[i].coin;
        fh_pawn_id taker = 0;
        if (!*id && tick >= rules->spots[i].back_at) {
            *id = fh_server_add_object(server, &(fh_new_object){&coin_type, &position}, NULL);
        } else if (*id && fh_server_overlap(server, (fh_capsule){position, 0.5F}, &taker, 1)) {
            (void)fh_server_remove_object(server, *id, NULL);
            *id = 0;
            rules->spots[i].back_at = tick + ticks_gone;
            rules->taken++;
            add_coin_to_score(server, taker);
        }
    }
}

void coins_reset_scores(fh_server *server) {
    fh_object scores[MAX_PLAYERS];
    for (int i = fh_server_objects(server, &score_type, scores, MAX_PLAYERS); i-- > 0;) {
        (void)fh_server_set_object(server, scores[i].id, &(score){(int32_t)scores[i].owner}, NULL);
    }
}

/* ---- On a client ---- */

static void draw_score(const fh_frame *frame, const score *shown, int line) {
    const char *name = "(out of view)";
    for (int i = 0; i < frame->pawn_count; i++) {
        name = frame->pawns[i].id == (fh_pawn_id)shown->pawn ? frame->pawns[i].name : name;
    }
    char text[100];
    (void)snprintf(text, sizeof text, "%s  %d", name, (int)shown->coins);
    uint32_t color = (fh_pawn_id)shown->pawn == frame->followed->id ? 0xFFD84AFF : 0xFFFFFFFF;
    fh_draw_text(frame, frame->width - 24, 30 + 24 * (float)line, 18, FH_ALIGN_RIGHT, text, color);
}

void coins_draw(const fh_frame *frame) {
    int lines = 0;
    for (int i = 0; i < frame->object_count; i++) {
        const fh_object *object = &frame->objects[i];
        if (object->type == &coin_type) {
            fh_point centre =
                fh_point_offset(((const coin *)object->data)->position, fh_vec(0, 0.7F, 0));
            fh_draw_instead_of(frame, object);
            fh_draw_box(frame, centre, fh_vec(0.6F, 0.6F, 0.12F),
                        (float)fmod(frame->seconds * 120, 360), 0xFFD84AFF);
        } else if (object->type == &score_type && lines < SCORES_SHOWN) {
            draw_score(frame, object->data, lines++);
        }
    }
}

/* It wanders until a coin is near, and then heads for that. */
void coins_bot(fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    const fh_client *client = fh_test_player_client(player);
    fh_object coins[MAX_COINS];
    float nearest = 7;
    for (int i = client ? fh_client_objects(client, &coin_type, coins, MAX_COINS) : 0; i-- > 0;) {
        fh_vec3 way = fh_between(pawn->position, ((const coin *)coins[i].data)->position);
        if (fh_length(way) < nearest && fabsf(way.y) < 1) {
            nearest = fh_length(way);
            input->move = fh_turn(fh_unit(fh_flat(way)), -input->view_yaw);
        }
    }
}
