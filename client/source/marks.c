#include "client/source/marks.h"

#include "client/source/player_list.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <foothold/game.h>
#include <foothold/parts.h>
#include <stdlib.h>
#include <string.h>

typedef struct human {
    fh_pawn_id pawn;
    const char *name;
    fh_tick seen_at;
} human;

static void add(fh_replay_marks *marks, fh_replay_mark mark, const char *detail) {
    if (*detail) {
        char text[128];
        (void)snprintf(text, sizeof text, "%s %s", mark.text, detail);
        fh_make_printable(text);
        mark.text = fh_arena_text(&marks->texts, text);
    }
    marks->is_done |= marks->list.count == FH_MAX_REPLAY_MARKS || !mark.text ||
                      !fh_list_push(&marks->list, &mark, NULL);
}

static bool is_among(const fh_event_type *type, const fh_event_type *const *types) {
    while (*types && *types != type) {
        types++;
    }
    return *types;
}

static void mark_event(fh_replay_marks *marks, fh_tick tick, const fh_event *event) {
    /* These come with nearly every move, and would hide the rest. */
    static const fh_event_type *const routine[] = {
        &fh_event_land,   &fh_event_guide_enter, &fh_event_guide_exit,  &fh_event_mantle_end,
        &fh_event_impact, &fh_event_mode,        &fh_event_stance,      &fh_event_base,
        &fh_event_tags,   &fh_event_transition,  &fh_event_body_impact, NULL};
    static const fh_event_type *const moves[] = {&fh_event_jump, &fh_event_dash, &fh_event_launch,
                                                 &fh_event_mantle_start, NULL};
    const fh_event_type *type = event->type;
    fh_mark_kind kind = is_among(type, moves) ? FH_MARK_MOVE : FH_MARK_EVENT;
    kind = type == &fh_event_respawn || type == &fh_event_teleport ? FH_MARK_RESPAWN : kind;
    if (!is_among(type, routine)) {
        add(marks, (fh_replay_mark){tick, event->pawn, kind, type->name}, event->detail);
    }
}

/* Pawns keep their order from frame to frame, so the search starts after the last one found. */
static human *find_human(const fh_replay_marks *marks, fh_pawn_id pawn, int *next) {
    human *humans = marks->humans.items;
    for (int i = 0; i < marks->humans.count; i++) {
        human *candidate = &humans[(*next + i) % marks->humans.count];
        if (candidate->pawn == pawn) {
            *next = (int)(candidate - humans) + 1;
            return candidate;
        }
    }
    return NULL;
}

static void mark_arrivals(fh_replay_marks *marks, const fh_replay_frame *frame) {
    for (int i = 0, next = 0; i < frame->pawn_count; i++) {
        const fh_pawn *pawn = &frame->pawns[i];
        if (!fh_is_human(pawn)) {
            continue;
        }
        human *known = find_human(marks, pawn->id, &next);
        if (known) {
            known->seen_at = frame->tick;
            continue;
        }
        human arrival = {pawn->id, fh_arena_text(&marks->texts, pawn->name), frame->tick};
        marks->is_done |= !arrival.name || !fh_list_push(&marks->humans, &arrival, NULL);
        marks->first_human = marks->first_human ? marks->first_human : frame->tick;
        if (marks->read_to) {
            add(marks, (fh_replay_mark){frame->tick, pawn->id, FH_MARK_MATCH, pawn->name}, "joins");
        }
    }
}

static void mark_departures(fh_replay_marks *marks, fh_tick tick) {
    for (int i = marks->humans.count - 1; i >= 0; i--) {
        const human *known = (const human *)marks->humans.items + i;
        if (known->seen_at != tick) {
            add(marks, (fh_replay_mark){tick, known->pawn, FH_MARK_MATCH, known->name}, "leaves");
            fh_list_remove(&marks->humans, i, sizeof *known);
        }
    }
}

static void mark_frame(fh_replay_marks *marks, const fh_replay_frame *frame) {
    const fh_level *level = fh_world_level(frame->world);
    if (level != marks->level) {
        if (marks->level) {
            add(marks, (fh_replay_mark){frame->tick, 0, FH_MARK_MATCH, "new level"},
                fh_level_name(level));
        }
        fh_level_destroy(marks->level);
        marks->level = fh_level_retain(level);
    }
    mark_arrivals(marks, frame);
    mark_departures(marks, frame->tick);
    for (int i = 0; i < frame->event_count; i++) {
        mark_event(marks, frame->tick, &frame->events[i]);
    }
    marks->read_to = frame->tick;
}

void fh_replay_marks_read(fh_replay_marks *marks, int steps) {
    while (steps > 0 && !marks->is_done) {
        fh_error unused; /* the player that is watched reports the damage, when it gets there */
        const fh_replay_frame *frame = fh_replay_player_next(marks->player, &unused);
        marks->is_done = !frame;
        if (frame) {
            mark_frame(marks, frame);
            steps -= 1 + frame->pawn_count + frame->object_count;
        }
    }
}

void fh_replay_marks_free(fh_replay_marks *marks) {
    fh_replay_player_destroy(marks->player);
    free(marks->list.items);
    free(marks->humans.items);
    fh_level_destroy(marks->level);
    fh_arena_free(&marks->texts);
}
