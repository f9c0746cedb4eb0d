/* The debugger watches one pawn from tick to tick, and shows its state, trail and mantle checks.
 *
 * The real step takes no notes. To see inside a mantle check, the debugger runs the step again on a
 * copy, with the input that the two states imply. */
#include "shared/debug/draw.h"
#include "shared/math/round.h"
#include "shared/mover/context.h"
#include "shared/mover/mantle/mantle.h"

#include <stdlib.h>
#include <string.h>

enum { TRAIL_TICKS = 256 };

typedef struct footprint {
    fh_point position;
    int32_t warps;
    const fh_mode *mode;
} footprint;

typedef struct mantle_check {
    fh_ledge_notes notes;
    fh_tick tick;
} mantle_check;

struct fh_debugger {
    fh_workspace *workspace;
    fh_level *level; /* held, so that no other level can come to have its address */
    fh_pawn_id pawn;
    int tick_rate;

    fh_tick tick; /* of the last step watched */
    fh_state state;
    footprint trail[TRAIL_TICKS]; /* by tick */
    int trail_length;
    mantle_check last_check, last_jump;
};

fh_debugger *fh_debugger_create(fh_error *error) {
    fh_debugger *debugger = fh_allocate(sizeof *debugger, error);
    if (debugger && !(debugger->workspace = fh_workspace_create(0, error))) {
        free(debugger);
        return NULL;
    }
    return debugger;
}

void fh_debugger_destroy(fh_debugger *debugger) {
    if (debugger) {
        fh_workspace_destroy(debugger->workspace);
        fh_level_destroy(debugger->level);
        free(debugger);
    }
}

static fh_command command_between(const fh_state *before, const fh_pawn *after, bool *has_jump) {
    const fh_rules *rules = after->world->rules;
    /* The intent has been through the guides already, and they leave a gamepad alone. */
    fh_input input = {.move = fh_unpack_vec(after->state->core.intent, FH_UNIT_LENGTH),
                      .gamepad = true,
                      .crouch = fh_pawn_has_tag(after, &fh_tag_crouching)};
    fh_command command = {{0}};
    fh_table_pack(rules, &fh_input_block.table, &input, command.words);
    for (int i = 0; i < rules->press_count; i++) {
        const fh_press *press = &rules->presses[i];
        int32_t was = before->words[press->consumed_word];
        int32_t is = after->state->words[press->consumed_word];
        command.words[press->count_word] = is;
        command.words[press->count_word + 1] = was;
        *has_jump |= is != was && press->offset == offsetof(fh_input, jump);
    }
    return command;
}

static void repeat_step(fh_debugger *debugger, const fh_pawn *pawn) {
    bool has_jump = false;
    fh_command command = command_between(&debugger->state, pawn, &has_jump);
    mantle_check check = {.tick = debugger->tick};
    fh_step_result result;
    debugger->workspace->notes = &check.notes;
    fh_step_pawn(pawn->world, debugger->workspace, pawn->id, &debugger->state, &command, NULL,
                 &result);
    debugger->workspace->notes = NULL;
    if (check.notes.was_checked) {
        debugger->last_check = check;
        debugger->last_jump = has_jump ? check : debugger->last_jump;
    }
}

void fh_debugger_watch(fh_debugger *debugger, const fh_pawn *pawn, fh_tick_info info) {
    const fh_level *level = fh_world_level(pawn->world);
    if (pawn->id != debugger->pawn || level != debugger->level) {
        fh_level *earlier = debugger->level;
        *debugger = (fh_debugger){debugger->workspace, fh_level_retain(level), pawn->id};
        fh_level_destroy(earlier);
    }
    bool follows = debugger->trail_length > 0 && info.tick == debugger->tick + 1;
    /* A rollback takes back what came after its tick, and a leap ahead leaves no trail. */
    fh_tick undone = debugger->tick + 1 - info.tick;
    debugger->trail_length =
        undone < (fh_tick)debugger->trail_length ? debugger->trail_length - (int)undone : 0;
    debugger->last_check.notes.was_checked &= debugger->last_check.tick < info.tick + !follows;
    debugger->last_jump.notes.was_checked &= debugger->last_jump.tick < info.tick + !follows;

    debugger->tick = info.tick;
    debugger->tick_rate = pawn->world->tick_rate;
    if (follows) {
        repeat_step(debugger, pawn);
    }
    memcpy(debugger->state.words, pawn->state->words,
           (size_t)pawn->world->rules->state_word_count * sizeof(int32_t));
    debugger->trail[info.tick % TRAIL_TICKS] =
        (footprint){pawn->position, pawn->state->core.warps, pawn->mode};
    debugger->trail_length += debugger->trail_length < TRAIL_TICKS;
}

/* ---- Showing a mantle check ---- */

static const char *const stage_names[] = {"wall", "top", "room"};

static void draw_sweep(const fh_ledge_sweep *sweep, uint32_t color, const fh_debug_draw *draw) {
    fh_capsule capsule = sweep->capsule;
    fh_vec3 travelled = fh_scale(sweep->travel, sweep->hit.fraction);
    if (!fh_is_zero(travelled)) {
        fh_debug_capsule(draw, capsule, fh_faded(color, 0.35F));
        float middle = fh_max(capsule.height / 2, capsule.radius);
        fh_debug_arrow(draw, fh_above(capsule.position, middle), travelled, color);
    }
    capsule.position = fh_point_offset(capsule.position, travelled);
    fh_debug_capsule(draw, capsule, color);
    if (sweep->has_hit) {
        fh_debug_arrow(draw, sweep->hit.point, fh_scale(sweep->hit.face_normal, 0.4F), FH_WHITE);
    }
}

static void show_outcome(const char *title, const fh_ledge_notes *notes,
                         const fh_debug_draw *draw) {
    if (!notes->was_checked) {
        fh_debug_fact(draw, title, FH_GREY, "none yet");
    } else if (notes->failure) {
        fh_debug_fact(draw, title, FH_RED, "%s", notes->failure);
    } else {
        fh_debug_fact(draw, title, FH_GREEN, "a ledge %.2f m up", (double)notes->height);
    }
}

void fh_debug_mantle(const fh_debugger *debugger, const fh_debug_draw *draw) {
    static const uint32_t stage_colors[] = {FH_CYAN, FH_YELLOW, FH_GREEN};
    const fh_ledge_notes *notes = &debugger->last_check.notes;
    /* Checks in the air follow a jump at once, so the jump's own outcome is kept as well. */
    show_outcome("last jump", &debugger->last_jump.notes, draw);
    show_outcome("last check", notes, draw);
    if (!notes->was_checked) {
        return;
    }
    fh_debug_fact(draw, "age", FH_WHITE, "%.1f s",
                  (double)(debugger->tick - debugger->last_check.tick) / debugger->tick_rate);
    for (int i = 0; i < notes->sweep_count; i++) {
        const fh_ledge_sweep *sweep = &notes->sweeps[i];
        const char *name = stage_names[sweep->stage];
        bool has_failed = notes->failure && i == notes->sweep_count - 1;
        uint32_t color = has_failed ? FH_RED : stage_colors[sweep->stage];
        draw_sweep(sweep, color, draw);
        if (sweep->stage == FH_LEDGE_ROOM) {
            fh_debug_fact(draw, name, color, "%s", has_failed ? "blocked" : "clear");
        } else {
            fh_debug_fact(draw, name, color, "%s %.2f m",
                          sweep->has_hit ? "hit after" : "nothing in",
                          (double)(fh_length(sweep->travel) * sweep->hit.fraction));
        }
        if (has_failed && notes->sweeps[0].has_hit) {
            fh_vec3 travelled = fh_scale(sweep->travel, sweep->hit.fraction);
            fh_debug_label(draw, fh_point_offset(sweep->capsule.position, travelled), FH_RED, "%s",
                           notes->failure);
        }
    }
}

/* ---- Showing the mover ---- */

enum { TRAJECTORY_POINTS = 20 };

static const float trajectory_interval = 0.05F;
/* Keeps lines out of the floor. */
static const float lift = 0.05F;

static uint32_t color_of(const fh_mode *mode) {
    if (mode == &fh_mode_walking) {
        return FH_BLUE;
    }
    if (mode == &fh_mode_falling) {
        return FH_ORANGE;
    }
    return mode == &fh_mode_mantling ? FH_GREEN : FH_PINK;
}

static void draw_trail(const fh_debugger *debugger, const fh_debug_draw *draw) {
    for (int age = 1; age + 1 < debugger->trail_length; age++) {
        const footprint *to = &debugger->trail[(debugger->tick - (fh_tick)age) % TRAIL_TICKS];
        const footprint *from = &debugger->trail[(debugger->tick - (fh_tick)age - 1) % TRAIL_TICKS];
        if (from->warps == to->warps && !fh_is_zero(fh_between(from->position, to->position))) {
            float opacity = 2 - 2 * (float)age / TRAIL_TICKS;
            fh_debug_line(draw, fh_above(from->position, lift), fh_above(to->position, lift),
                          fh_faded(color_of(to->mode), opacity));
        }
    }
}

static void draw_trajectory(const fh_pawn *pawn, const fh_debug_draw *draw) {
    fh_point points[TRAJECTORY_POINTS + 1] = {pawn->position};
    fh_pawn_trajectory(pawn, trajectory_interval, points + 1, TRAJECTORY_POINTS);
    for (int i = 1; i <= TRAJECTORY_POINTS; i++) {
        fh_point to = fh_above(points[i], lift);
        fh_debug_line(draw, fh_above(points[i - 1], lift), to, FH_YELLOW);
        if (i % 4 == 0) {
            fh_debug_ring(draw, to, i == TRAJECTORY_POINTS ? pawn->radius : 0.07F, FH_YELLOW);
        }
    }
}

static void list_tags(const fh_pawn *pawn, const fh_debug_draw *draw) {
    char text[128] = "";
    const fh_tag *tag = NULL;
    for (int i = 0; (tag = fh_rules_tag(pawn->world->rules, i)); i++) {
        if (fh_pawn_has_tag(pawn, tag)) {
            size_t used = strlen(text);
            (void)snprintf(text + used, sizeof text - used, "%s%s", used ? ", " : "", tag->name);
        }
    }
    fh_debug_fact(draw, "tags", *text ? FH_WHITE : FH_GREY, "%s", *text ? text : "none");
}

static void list_orders(const fh_pawn *pawn, fh_kind kind, const char *title,
                        const fh_debug_draw *draw) {
    double tick = (double)pawn->world->tick_seconds;
    int listed = 0;
    for (int i = 0; i < FH_MAX_ORDERS; i++) {
        const fh_packed_order *order = &pawn->state->core.orders[i];
        const fh_part *part = fh_part_by_id(pawn->world->rules, order->part);
        if (part->kind != kind) {
            continue;
        }
        const char *name = listed++ ? "" : title;
        if (order->phase == FH_ORDER_WAITING) {
            fh_debug_fact(draw, name, FH_GREY, "%s, in %.2f s", part->name, order->delay * tick);
        } else if (order->duration > 0) {
            fh_debug_fact(draw, name, FH_YELLOW, "%s, %.2f of %.2f s", part->name,
                          order->elapsed * tick, order->duration * tick);
        } else {
            fh_debug_fact(draw, name, FH_YELLOW, "%s", part->name);
        }
    }
    if (listed == 0) {
        fh_debug_fact(draw, title, FH_GREY, "none");
    }
}

void fh_debug_mover(const fh_debugger *debugger, const fh_pawn *pawn, const fh_debug_draw *draw) {
    fh_debug_fact(draw, "mode", color_of(pawn->mode), "%s", pawn->mode->name);
    list_tags(pawn, draw);
    fh_debug_fact(draw, "position", FH_WHITE, "%.2f, %.2f, %.2f", fh_metres(pawn->position.x),
                  fh_metres(pawn->position.y), fh_metres(pawn->position.z));
    fh_debug_fact(draw, "speed", FH_WHITE, "%.1f m/s, %.1f %s",
                  (double)fh_length(fh_flat(pawn->velocity)), (double)fabsf(pawn->velocity.y),
                  pawn->velocity.y < 0 ? "down" : "up");
    fh_solid_info base;
    if (fh_world_solid(pawn->world, pawn->state->core.base, &base)) {
        fh_debug_fact(draw, "riding", FH_WHITE, "%s",
                      *base.label->name ? base.label->name : "a platform");
    }
    list_orders(pawn, FH_KIND_MOVE, "moves", draw);
    list_orders(pawn, FH_KIND_MODIFIER, "modifiers", draw);
    if (draw->line) {
        if (debugger->pawn == pawn->id) {
            draw_trail(debugger, draw);
        }
        draw_trajectory(pawn, draw);
    }
}
