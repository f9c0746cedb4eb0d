#include "client/own_objects.h"

static const fh_rules *rules_of(const fh_own_objects *objects) {
    return fh_world_rules(objects->view->history->world);
}

static fh_point position_of(const fh_own_objects *objects, const fh_stepped_state *state) {
    return fh_stepped_position(rules_of(objects), state->type, state->words);
}

static bool is_same(const fh_sim_object *a, const fh_sim_object *b) {
    return a->id == b->id && a->state.type == b->state.type;
}

static fh_own_object *find_shown(fh_own_objects *objects, const fh_sim_object *predicted) {
    for (int i = 0; i < objects->count; i++) {
        if (is_same(&objects->shown[i].last, predicted)) {
            return &objects->shown[i];
        }
    }
    return NULL;
}

static const fh_sim_object *find_predicted(const fh_own_objects *objects,
                                           const fh_own_object *shown) {
    const fh_sim *sim = objects->view->predicted;
    for (int i = 0; i < sim->objects.count; i++) {
        if (is_same(fh_sim_object_at(sim, i), &shown->last)) {
            return fh_sim_object_at(sim, i);
        }
    }
    return NULL;
}

void fh_own_objects_end(fh_own_objects *objects, const fh_sim_object *removed) {
    fh_own_object *shown = find_shown(objects, removed);
    if (shown) {
        shown->last = *removed;
    }
}

void fh_own_objects_smooth(fh_own_objects *objects) {
    for (fh_own_object *shown = objects->shown; shown < objects->shown + objects->count; shown++) {
        const fh_sim_object *now = find_predicted(objects, shown);
        if (now) {
            fh_vec3 offset =
                fh_add(shown->offset, fh_between(position_of(objects, &now->state),
                                                 position_of(objects, &shown->last.state)));
            shown->offset = fh_length(offset) > FH_LONGEST_FADE ? fh_vec(0, 0, 0) : offset;
            shown->last = *now;
        }
    }
}

static void fade(const fh_own_objects *objects, fh_own_object *shown, float seconds) {
    fh_vec3 travel = fh_between(position_of(objects, &shown->last.previous),
                                position_of(objects, &shown->last.state));
    float speed = fh_length(travel) * (float)objects->view->clock->tick_rate;
    shown->offset = fh_fade_in_flight(shown->offset, speed, seconds);
}

static void draw(const fh_own_objects *objects, fh_own_object *shown, float share) {
    shown->drawn =
        fh_object_between(rules_of(objects), &shown->last, share, shown->offset, &shown->data);
}

/* The game may list the objects while it is told of one, so the list is whole by then. */
static void drop(fh_own_objects *objects, int index, fh_object_news news) {
    fh_own_object gone = objects->shown[index];
    objects->count--;
    for (int i = index; i < objects->count; i++) {
        objects->shown[i] = objects->shown[i + 1];
        objects->shown[i].drawn.data = &objects->shown[i].data;
    }
    draw(objects, &gone, 1);
    fh_replicas_tell(objects->replicas, &gone.drawn, news);
}

void fh_own_objects_advance(fh_own_objects *objects, double seconds) {
    const fh_sim *sim = objects->view->predicted;
    float share = fh_view_local_share(objects->view);
    for (int i = 0; i < objects->count; i++) {
        fh_own_object *shown = &objects->shown[i];
        const fh_sim_object *now = find_predicted(objects, shown);
        if (now) {
            shown->last = *now;
            fade(objects, shown, (float)seconds);
            draw(objects, shown, share);
        } else {
            drop(objects, i--, FH_OBJECT_REMOVED);
        }
    }
    for (int i = 0; i < sim->objects.count; i++) {
        if (!find_shown(objects, fh_sim_object_at(sim, i))) {
            FH_ASSERT(objects->count < FH_MAX_PREDICTED_OBJECTS + FH_MAX_SPAWNS_A_TICK);
            fh_own_object *shown = &objects->shown[objects->count++];
            *shown = (fh_own_object){*fh_sim_object_at(sim, i)};
            draw(objects, shown, share);
            fh_replicas_tell(objects->replicas, &shown->drawn, FH_OBJECT_APPEARED);
        }
    }
}

void fh_own_objects_clear(fh_own_objects *objects) {
    while (objects->count > 0) {
        drop(objects, 0, FH_OBJECT_OUT_OF_VIEW);
    }
}

int fh_own_objects_list(const fh_own_objects *objects, const fh_object_type *type, fh_object *out,
                        int capacity) {
    int count = 0;
    for (int i = 0; i < objects->count && count < capacity; i++) {
        if (!type || objects->shown[i].drawn.type == type) {
            out[count++] = objects->shown[i].drawn;
        }
    }
    return count;
}

bool fh_own_objects_find(const fh_own_objects *objects, fh_object_id id, fh_object *object) {
    for (int i = 0; i < objects->count; i++) {
        if (objects->shown[i].drawn.id == id) {
            *object = objects->shown[i].drawn;
            return true;
        }
    }
    return false;
}
