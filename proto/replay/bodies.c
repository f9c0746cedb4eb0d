#include "proto/replay/bodies.h"

#include "proto/replay/tick.h"

static const fh_saved_body nothing;

/* Each that is new, changed or gone, by the gap from the id before it. A gap of 0 ends them. */
void fh_put_bodies(fh_byte_writer *writer, fh_saved_bodies base, fh_saved_bodies bodies) {
    for (int old_at = 0, new_at = 0, last = 0; old_at < base.count || new_at < bodies.count;) {
        fh_body_id old_id = old_at < base.count ? base.items[old_at].id : INT32_MAX;
        fh_body_id new_id = new_at < bodies.count ? bodies.items[new_at].id : INT32_MAX;
        const fh_saved_body *old = old_id <= new_id ? &base.items[old_at++] : &nothing;
        const fh_saved_body *body = new_id <= old_id ? &bodies.items[new_at++] : NULL;
        if (body && memcmp(old, body, sizeof *old) == 0) {
            continue;
        }
        fh_body_id id = body ? new_id : old_id;
        fh_put_uint(writer, (uint64_t)(id - last));
        fh_put_uint(writer, body != NULL);
        if (body) {
            fh_put_words(writer, fh_body_layout(), old->words, body->words);
        }
        last = id;
    }
    fh_put_uint(writer, 0);
}

void fh_get_bodies(fh_byte_reader *reader, fh_saved_bodies base, fh_list *bodies) {
    bodies->count = 0;
    for (int id = 0, old_at = 0; id <= FH_MAX_BODIES && !reader->failed;) {
        int gap = (int)fh_get_uint(reader, (uint64_t)(FH_MAX_BODIES - id));
        id = gap > 0 ? id + gap : FH_MAX_BODIES + 1;
        while (old_at < base.count && base.items[old_at].id < id) {
            reader->failed |= !fh_list_push(bodies, &base.items[old_at], NULL);
            old_at++;
        }
        bool was_there = old_at < base.count && base.items[old_at].id == id;
        const fh_saved_body *old = was_there ? &base.items[old_at++] : &nothing;
        if (gap > 0 && fh_get_uint(reader, 1)) {
            fh_saved_body body = {id};
            fh_get_words(reader, fh_body_layout(), old->words, body.words);
            reader->failed |= !fh_list_push(bodies, &body, NULL);
        }
    }
}
