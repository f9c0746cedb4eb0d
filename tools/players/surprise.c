#include "tools/players/surprise.h"

#include "shared/schema/rules.h"
#include "shared/world/timeline.h"
#include "tools/players/area.h"

#include <stdio.h>
#include <stdlib.h>

#define SURPRISE_STREAM 0x5A9000000U
#define INJECTOR_STREAM 0x3ED100000U
#define SECONDS_BETWEEN_IDLE_SURPRISES 25.0 /* for each player */
#define SECONDS_BETWEEN_GRAVITY_CHANGES 30.0
#define SECONDS_BETWEEN_GUIDE_SWITCHES 8.0 /* at least */
#define REST_SECONDS 4.0                   /* between two surprises for one player */
#define CHANGE_SECONDS 2.0                 /* until a change is undone */

typedef struct player_state {
    bool in_mantle, in_blend;
    fh_tick rest_until;
} player_state;

struct fh_surprises {
    const fh_test_def *def;
    fh_fault_injector injector;
    fh_test_area area;
    fh_random random;
    fh_test_player *players;
    uint64_t count;
    fh_tick gravity_rests_until, guides_rest_until;
    char entered_guide[FH_MAX_LABEL_BYTES + 1]; /* in the last tick, or "" */
    player_state states[];
};

fh_surprises *fh_surprises_create(const fh_test_def *def, fh_test_player *players) {
    fh_surprises *surprises =
        calloc(1, sizeof(fh_surprises) + (size_t)def->players * sizeof(player_state));
    if (surprises) {
        surprises->random = fh_random_from(def->seed, SURPRISE_STREAM);
        surprises->players = players;
        surprises->def = def;
        fh_test_area_init(&surprises->area, def, players);
        surprises->injector =
            (fh_fault_injector){fh_random_from(def->seed, INJECTOR_STREAM), players, def->players};
    }
    return surprises;
}

uint64_t fh_surprises_count(const fh_surprises *surprises) {
    return surprises ? surprises->count + surprises->injector.count : 0;
}

bool fh_state_in_mantle(const fh_world *world, const fh_state *state) {
    return fh_rules_mode(fh_world_rules(world), state->core.mode) == &fh_mode_mantling;
}

bool fh_state_in_blend(const fh_state *state) {
    const fh_guide_state *guide = &state->core.guide;
    return (guide->weight > 0 && guide->weight < guide->span) || guide->handover > 0;
}

void fh_surprises_observe(fh_surprises *surprises, const fh_world *world, int player,
                          const fh_pawn_step *step) {
    player_state *state = &surprises->states[player];
    surprises->players[player].pawn = step->pawn;
    surprises->players[player].position = step->after->core.position;
    state->in_mantle = fh_state_in_mantle(world, step->after);
    state->in_blend = fh_state_in_blend(step->after);
    for (int i = 0; i < step->result->event_count; i++) {
        fh_event event = fh_event_from_step(world, step->pawn, step->tick, step->result->events[i]);
        if (event.type == &fh_event_guide_enter) {
            (void)snprintf(surprises->entered_guide, sizeof surprises->entered_guide, "%s",
                           event.detail);
        }
    }
}

static float draw(fh_surprises *surprises, double low, double high) {
    return (float)fh_random_between(&surprises->random, low, high);
}

static bool happens(fh_surprises *surprises, const fh_world *world, double mean_seconds) {
    return draw(surprises, 0, mean_seconds * fh_world_tick_rate(world)) < 1;
}

static fh_tick later(const fh_world *world, fh_tick tick, double seconds) {
    return tick + (fh_tick)(seconds * fh_world_tick_rate(world));
}

/* Like every surprise, it may be refused, for a full queue or a value out of range. */
static void give(fh_surprises *surprises, int player, fh_order order) {
    surprises->count += fh_test_player_order(&surprises->players[player], &order, true, NULL) != 0;
}

static void launch(fh_surprises *surprises, int player) {
    fh_impulse impulse = {0};
    impulse.velocity.y = draw(surprises, 2, 7);
    impulse.velocity.z = draw(surprises, 0, 8);
    impulse.velocity = fh_turn(impulse.velocity, draw(surprises, -180, 180));
    give(surprises, player, (fh_order){.effect = &fh_effect_launch, .data = &impulse});
}

/* To a spawn, which also frees a bot from a pit; or a short way, perhaps into a wall. */
static void teleport(fh_surprises *surprises, const fh_world *world, int player) {
    fh_teleport move = {0};
    if (fh_random_below(&surprises->random, 3) > 0) {
        uint32_t spawn = (uint32_t)fh_random_next(&surprises->random);
        move.position = fh_world_spawn(world, spawn).position;
    } else {
        fh_vec3 hop = fh_turn(fh_vec(0, 0.2F, 1), draw(surprises, -180, 180));
        move.position = fh_point_offset(surprises->players[player].position, hop);
    }
    give(surprises, player, (fh_order){.effect = &fh_effect_teleport, .data = &move});
}

/* It changes the state but lets a mantle go on, so the client must resume one from the wire. */
static void power_up(fh_surprises *surprises, int player) {
    fh_multi_jump jumps = {.air_jumps = 1, .speed = 4};
    give(surprises, player,
         (fh_order){.move = &fh_move_multi_jump, .data = &jumps, .duration = CHANGE_SECONDS});
}

static bool set(fh_world *world, fh_tick tick, fh_pawn_id pawn, const char *name, float value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.9g", value);
    return fh_world_set(world, tick, pawn, (fh_setting){name, text}, NULL);
}

static void slow_down(fh_surprises *surprises, fh_world *world, int player) {
    fh_tick now = fh_world_tick(world);
    fh_pawn_id pawn = surprises->players[player].pawn;
    if (set(world, now, pawn, "max_speed", fh_world_settings(world, pawn)->max_speed * 0.75F)) {
        fh_world_set(world, later(world, now, CHANGE_SECONDS), pawn,
                     (fh_setting){"max_speed", NULL}, NULL);
        surprises->count++;
    }
}

static void surprise_player(fh_surprises *surprises, fh_world *world, int player) {
    player_state *state = &surprises->states[player];
    fh_tick now = fh_world_tick(world);
    /* About one mantle or blend in three is hit, at any point of it. */
    double mean_seconds = state->in_blend    ? 0.3
                          : state->in_mantle ? 1.5
                                             : SECONDS_BETWEEN_IDLE_SURPRISES;
    if (!surprises->players[player].pawn || now < state->rest_until ||
        !happens(surprises, world, mean_seconds)) {
        return;
    }
    state->rest_until = later(world, now, REST_SECONDS);
    int kind = fh_random_below(&surprises->random, 10);
    if (kind < (state->in_blend || state->in_mantle ? 6 : 1)) {
        power_up(surprises, player);
    } else if (kind == 6 || kind == 7) {
        teleport(surprises, world, player);
    } else if (kind == 8) {
        slow_down(surprises, world, player);
    } else {
        launch(surprises, player);
    }
}

/* Half the changes to the world are announced in time, and half take effect at once. */
static fh_tick pick_tick(fh_surprises *surprises, const fh_world *world, fh_tick safe_tick) {
    return fh_random_below(&surprises->random, 2) ? safe_tick : fh_world_tick(world);
}

static void change_gravity(fh_surprises *surprises, fh_world *world, fh_tick safe_tick) {
    if (fh_world_tick(world) <= surprises->gravity_rests_until ||
        !happens(surprises, world, SECONDS_BETWEEN_GRAVITY_CHANGES)) {
        return;
    }
    fh_tick tick = pick_tick(surprises, world, safe_tick);
    float gravity = fh_world_settings(world, 0)->gravity;
    if (set(world, tick, 0, "gravity", gravity * draw(surprises, 0.8, 1.2))) {
        surprises->gravity_rests_until = later(world, tick, CHANGE_SECONDS);
        set(world, surprises->gravity_rests_until, 0, "gravity", gravity);
        surprises->count++;
    }
}

/* A guide that somebody has just entered, so that the switch matters. */
static void switch_guide(fh_surprises *surprises, fh_world *world, fh_tick safe_tick) {
    const char *name = surprises->entered_guide;
    if (!*name || fh_world_tick(world) < surprises->guides_rest_until) {
        return;
    }
    fh_tick tick = pick_tick(surprises, world, safe_tick);
    if (fh_world_switch_guide(world, tick, name, false, NULL)) {
        fh_world_switch_guide(world, later(world, tick, draw(surprises, 0.05, 1)), name, true,
                              NULL);
        surprises->guides_rest_until = later(world, tick, SECONDS_BETWEEN_GUIDE_SWITCHES);
        surprises->count++;
    }
}

void fh_surprises_update(fh_surprises *surprises, fh_world *world, fh_tick safe_tick) {
    const fh_test_def *def = surprises->def;
    if (def->area) {
        fh_test_area_update(&surprises->area, world, safe_tick);
    }
    if (def->chaos & FH_CHAOS_PARTS) {
        fh_fault_injector_update(&surprises->injector, world, safe_tick);
    }
    if (def->surprises) {
        for (int i = 0; i < def->players; i++) {
            surprise_player(surprises, world, i);
        }
        change_gravity(surprises, world, safe_tick);
        switch_guide(surprises, world, safe_tick);
    }
    for (int i = 0; i < def->players; i++) {
        surprises->players[i].pawn = 0;
    }
    surprises->entered_guide[0] = 0;
}
