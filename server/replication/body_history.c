#include "server/replication/body_history.h"

#include "shared/world/bodies.h"

#include <stdlib.h>

void fh_body_history_free(fh_body_history *history) {
    for (fh_body_id id = 1; id <= history->records.count; id++) {
        free(fh_body_record_of(history, id)->earlier);
    }
    free(history->records.items);
}

/* Without the memory, the newest bodies are not sent. */
static void make_room(fh_body_history *history, const fh_world *world) {
    while (history->records.count < fh_world_body_slots(world) &&
           fh_list_push(&history->records, &(fh_body_record){0}, NULL)) {
    }
}

/* ---- Groups ---- */

static fh_body_id first_of(const fh_body_history *history, fh_body_id body) {
    fh_body_record *record = fh_body_record_of(history, body);
    record->parent = record->parent ? record->parent : body;
    while (fh_body_record_of(history, record->parent)->parent != record->parent) {
        record->parent = fh_body_record_of(history, record->parent)->parent;
    }
    return record->parent;
}

static void note_influence(fh_body_record *first, fh_pawn_id pawn, bool is_disturbed) {
    first->is_disturbed |= is_disturbed || (pawn && first->pawn && pawn != first->pawn);
    first->pawn = pawn ? pawn : first->pawn;
}

static void join(const fh_body_history *history, fh_body_id a, fh_body_id b) {
    a = first_of(history, a);
    b = first_of(history, b);
    fh_body_record *later = fh_body_record_of(history, a > b ? a : b);
    later->parent = a < b ? a : b;
    note_influence(fh_body_record_of(history, later->parent), later->pawn, later->is_disturbed);
}

void fh_body_history_observe(fh_body_history *history, const fh_match *match) {
    const fh_body_set *set = &match->sim.bodies;
    make_room(history, match->level.world);
    for (int i = 0; i < set->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(set, i);
        if (body->island && body->id <= history->records.count) {
            join(history, body->id, body->island);
            note_influence(fh_body_record_of(history, first_of(history, body->id)), body->pawn,
                           body->has_many_pawns);
        }
    }
    for (int i = 0; i < set->disturbed.count; i++) {
        fh_body_id id = ((const fh_body_id *)set->disturbed.items)[i];
        if (id <= history->records.count) {
            fh_body_record_of(history, first_of(history, id))->is_disturbed = true;
        }
    }
}

static void list_groups(const fh_body_history *history) {
    for (fh_body_id id = history->records.count; id > 0; id--) {
        fh_body_record *record = fh_body_record_of(history, id);
        if (record->parent && first_of(history, id) != id) {
            fh_body_record *first = fh_body_record_of(history, record->parent);
            record->next = first->next;
            first->next = id;
        }
    }
}

void fh_body_history_reset_groups(fh_body_history *history) {
    for (fh_body_id id = 1; id <= history->records.count; id++) {
        fh_body_record *record = fh_body_record_of(history, id);
        record->parent = record->next = 0;
        record->is_disturbed = false;
        record->pawn = 0;
    }
}

/* ---- States ---- */

/* A sleeper writes nothing, so the ring is filled in when it wakes. */
static void change(const fh_body_history *history, fh_body_record *record, uint64_t sequence,
                   const fh_body_state *state) {
    uint64_t window = (uint64_t)history->window;
    if (record->changed > 0 && !record->earlier) {
        record->earlier = calloc((size_t)history->window, sizeof *record->earlier);
    }
    for (uint64_t age = 1; record->earlier && age <= window && age <= sequence - record->changed;
         age++) {
        record->earlier[(sequence - age) % window] = record->state;
    }
    record->state = *state;
    record->changed = sequence;
}

void fh_body_history_capture(fh_body_history *history, const fh_match *match, uint64_t sequence) {
    const fh_body_set *set = &match->sim.bodies;
    make_room(history, match->level.world);
    for (int id = 1, next = 0; id <= history->records.count; id++) {
        fh_body_record *record = fh_body_record_of(history, id);
        const fh_physics_body *body =
            next < set->bodies.count && fh_body_set_at(set, next)->id == id
                ? fh_body_set_at(set, next++)
                : NULL;
        const fh_body_form *form = body ? fh_world_body_form(match->level.world, id) : NULL;
        if (body &&
            (!record->exists || memcmp(&record->state, &body->state, sizeof body->state) != 0)) {
            change(history, record, sequence, &body->state);
        }
        record->exists = body != NULL;
        record->driver = body ? body->driver : 0;
        record->reach = form ? fh_body_form_reach(form) : record->reach;
    }
    list_groups(history);
}

const fh_body_state *fh_body_history_at(const fh_body_history *history, uint64_t sequence,
                                        fh_body_id body) {
    const fh_body_record *record = fh_body_record_of(history, body);
    if (sequence >= record->changed) {
        return &record->state;
    }
    return record->earlier ? &record->earlier[sequence % (uint64_t)history->window] : NULL;
}
