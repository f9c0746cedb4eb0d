#include "shared/debug/debugger.h"
#include "shared/debug/draw.h"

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
