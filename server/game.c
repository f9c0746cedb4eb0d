/* A game's rules: the calls to them, and the objects and messages that they reach. */
#include "server/connection/messages.h"
#include "server/server.h"
#include "shared/world/world.h"

void fh_server_show_level(fh_server *server) {
    const fh_match *match = &server->match;
    if (!server->game_knows_level && match->game.server_level) {
        match->game.server_level(match->game_state, server);
    }
    server->game_knows_level = true;
}

void fh_server_run_rules(fh_server *server) {
    const fh_match *match = &server->match;
    const fh_game *game = &match->game;
    if (match->def.on_tick) {
        match->def.on_tick(match->def.user, server, match->tick);
    }
    /* A scenario's players join while all holds still, and how long that takes must not matter. */
    if (match->tick < match->level.world->start_tick) {
        return;
    }
    for (fh_event event; game->server_event &&
                         fh_event_queue_peek(&match->events, &server->game_events_seen, &event);) {
        game->server_event(match->game_state, server, &event);
    }
    if (game->server_tick) {
        game->server_tick(match->game_state, server, match->tick);
    }
}

void *fh_server_game_state(const fh_server *server) {
    return server->match.game_state;
}

fh_object_id fh_server_add_object(fh_server *server, const fh_new_object *object, fh_error *error) {
    return fh_object_store_add(&server->objects, object, error);
}

bool fh_server_set_object(fh_server *server, fh_object_id id, const void *data, fh_error *error) {
    fh_stored_object *stored = fh_object_store_find(&server->objects, id, error);
    return stored && fh_object_store_set(&server->objects, stored, data, error);
}

bool fh_server_remove_object(fh_server *server, fh_object_id id, fh_error *error) {
    fh_stored_object *stored = fh_object_store_find(&server->objects, id, error);
    if (stored) {
        fh_object_store_remove(&server->objects, stored);
    }
    return stored != NULL;
}

bool fh_server_object(const fh_server *server, fh_object_id id, fh_object *object) {
    const fh_stored_object *stored = fh_object_store_find(&server->objects, id, NULL);
    if (stored) {
        *object = stored->object;
    }
    return stored != NULL;
}

int fh_server_objects(const fh_server *server, const fh_object_type *type, fh_object *objects,
                      int capacity) {
    const fh_object_store *store = &server->objects;
    int count = 0;
    for (int i = 0; i < store->listed_count && count < capacity; i++) {
        const fh_stored_object *stored = &store->slots[store->listed[i]];
        if (!stored->removed && (!type || stored->object.type == type)) {
            objects[count++] = stored->object;
        }
    }
    return count;
}

bool fh_server_send(fh_server *server, fh_pawn_id to, const fh_message *message, fh_error *error) {
    return fh_messages_send(&server->match, to, message, error);
}
