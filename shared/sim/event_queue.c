#include "shared/sim/event_queue.h"

#include "shared/base/report.h"
#include "shared/sim/impact.h"

#include <inttypes.h>
#include <stdlib.h>

void fh_event_queue_free(fh_event_queue *queue) {
    free(queue->unread.items);
}

static int room_needed(const fh_event_queue *queue) {
    if (!queue->second_place) {
        return FH_MAX_UNREAD_EVENTS;
    }
    const uint64_t oldest = *queue->second_place < queue->read ? *queue->second_place : queue->read;
    const uint64_t count = queue->pushed + 1 - oldest;
    return count < FH_MAX_UNREAD_EVENTS ? (int)count : FH_MAX_UNREAD_EVENTS;
}

void fh_event_queue_push(fh_event_queue *queue, fh_event event) {
    queue->unread.item_size = sizeof event;
    if (fh_ring_reserve(&queue->unread, room_needed(queue), queue->pushed)) {
        *(fh_event *)fh_ring_at(&queue->unread, queue->pushed++) = event;
    }
}

void fh_event_queue_push_step(fh_event_queue *queue, const fh_world *world,
                              const fh_sim_pawn *pawn) {
    fh_tick tick = fh_world_tick(world);
    for (int i = 0; i < pawn->result.event_count; i++) {
        fh_event_queue_push(queue,
                            fh_event_from_step(world, pawn->id, tick, pawn->result.events[i]));
    }
    fh_event_queue_fault(queue, pawn->id, tick, &pawn->result);
}

void fh_event_queue_push_object(fh_event_queue *queue, const fh_world *world,
                                const fh_sim_object *object) {
    fh_tick tick = fh_world_tick(world);
    for (int i = 0; i < object->event_count; i++) {
        fh_event event = fh_event_from_step(world, object->owner, tick, object->events[i]);
        event.object = object->id;
        fh_event_queue_push(queue, event);
    }
    fh_event_queue_object_fault(queue, tick, object);
}

bool fh_event_queue_peek(const fh_event_queue *queue, uint64_t *place, fh_event *event) {
    if (*place == queue->pushed) {
        return false;
    }
    if (queue->pushed - *place > (uint64_t)queue->unread.capacity) {
        *place = queue->pushed - (uint64_t)queue->unread.capacity;
    }
    *event = *(const fh_event *)fh_ring_at(&queue->unread, (*place)++);
    return true;
}

bool fh_event_queue_next(fh_event_queue *queue, fh_event *event) {
    return fh_event_queue_peek(queue, &queue->read, event);
}

void fh_event_queue_forget_details(fh_event_queue *queue) {
    for (int i = 0; i < queue->unread.capacity; i++) {
        ((fh_event *)fh_ring_at(&queue->unread, (uint64_t)i))->detail = "";
    }
}

static void log_fault(fh_event_queue *queue, const char *kind, uint32_t id, fh_tick tick,
                      const char *fault, const char *subject) {
    if (fault && tick >= queue->quiet_until) {
        queue->quiet_until = tick + FH_DEFAULT_TICK_RATE;
        fh_log(queue->logger, FH_LOG_WARNING, "%s %u, tick %" PRIu64 ": %s: %s", kind, id, tick,
               subject ? subject : "the step", fault);
    }
}

void fh_event_queue_fault(fh_event_queue *queue, fh_pawn_id pawn, fh_tick tick,
                          const fh_step_result *result) {
    log_fault(queue, "pawn", pawn, tick, result->fault, result->fault_subject);
}

void fh_event_queue_object_fault(fh_event_queue *queue, fh_tick tick, const fh_sim_object *object) {
    log_fault(queue, "object", object->id, tick, object->fault, object->fault_subject);
}

void fh_event_queue_push_bodies(fh_event_queue *queue, const fh_world *world,
                                const fh_body_set *bodies) {
    fh_tick tick = fh_world_tick(world);
    for (int i = 0; i < bodies->bodies.count; i++) {
        const fh_physics_body *body = fh_body_set_at(bodies, i);
        if (fh_body_has_struck(bodies, body)) {
            fh_event_queue_push(queue,
                                fh_event_from_impact(tick, fh_impact_of(body->id, &body->state)));
        }
        log_fault(queue, "body", (uint32_t)body->id, tick, body->fault, NULL);
    }
}
