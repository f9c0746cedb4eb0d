#include "shared/debug/debugger.h"
#include "shared/debug/draw.h"
#include "shared/world/world.h"

#include <stdio.h>
#include <string.h>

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
        const fh_footprint *to = &debugger->trail[(debugger->tick - (fh_tick)age) % FH_TRAIL_TICKS];
        const fh_footprint *from =
            &debugger->trail[(debugger->tick - (fh_tick)age - 1) % FH_TRAIL_TICKS];
        if (from->warps == to->warps && !fh_is_zero(fh_between(from->position, to->position))) {
            float opacity = 2 - 2 * (float)age / FH_TRAIL_TICKS;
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
    for (int i = 0; (tag = fh_rules_tag(&pawn->world->rules, i)); i++) {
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
        const fh_part *part = fh_part_by_id(&pawn->world->rules, order->part);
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
