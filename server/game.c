/* A game's objects and messages, as its rules reach them. */
#include "server/connection/messages.h"
#include "server/server.h"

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
