/* What a player sees. The own shots and bolts are shown at once, before the server hears of them.
 */
#include "arena.h"

#include <stdio.h>
#include <string.h>

static const uint32_t white = 0xFFFFFFFF, gold = 0xFFD84AFF, red = 0xE5484DFF, blue = 0x59C2FFFF;

enum { SCORES_SHOWN = 10 };

/* From below the eye, or else the shooter would look straight along it. */
static void add_tracer(screen *own, tracer line) {
    unsigned at = own->tracer_count++ % FH_COUNT(own->tracers);
    line.from = fh_point_offset(line.from, fh_vec(0, -0.25F, 0));
    own->tracers[at].line = line;
    own->tracers[at].seconds = 0.25F;
}

static void show_shot(screen *own, fh_client *client, const fh_event *event) {
    fh_aim aim;
    if (fh_client_aim(client, event->tick, &aim)) {
        fh_cast ray = ray_of_shot(&aim);
        fh_cast_hit first = {.hit.point = fh_point_offset(ray.from, ray.travel)};
        if (fh_client_cast(client, &ray, &first) && first.pawn) {
            own->hit_seconds = 0.2F;
        }
        add_tracer(own, (tracer){ray.from, first.hit.point});
    }
}

void show_event(void *state, fh_client *client, const fh_event *event) {
    screen *own = state;
    if (event->certainty == FH_EVENT_PREDICTED && event->type == &shot) {
        show_shot(own, client, event);
    } else if (event->certainty == FH_EVENT_PREDICTED &&
               fh_event_read(event, &thrown, &own->bolts[event->occurrence].flying)) {
        own->bolts[event->occurrence].seconds = 10;
    } else if (event->certainty == FH_EVENT_CANCELLED && event->type == &thrown) {
        own->bolts[event->occurrence].seconds = 0;
    }
}

/* The server's bolt has struck something, so its stand-in goes too. */
void show_object(void *state, fh_client *client, const fh_object *object, fh_object_news change) {
    screen *own = state;
    if (client && object->cause == &thrown && change != FH_OBJECT_APPEARED) {
        own->bolts[object->occurrence].seconds = 0;
    }
}

void show_message(void *state, fh_client *client, const fh_message *message) {
    screen *own = state;
    if (message->type == &news) {
        memmove(own->news + 1, own->news, sizeof own->news - sizeof own->news[0]);
        (void)snprintf(own->news[0].text, sizeof own->news[0].text, "%s", message->bytes);
        own->news[0].seconds = 6;
    } else if (message->type == &tracer_type) {
        const tracer *line = message->data;
        if (!client || (fh_pawn_id)line->shooter != fh_client_state(client).pawn) {
            add_tracer(own, *line);
        }
    }
}

static bool count_down(float *seconds, const fh_frame *frame) {
    *seconds = fh_max(*seconds - frame->elapsed, 0);
    return *seconds > 0;
}

static void draw_bolt(const fh_frame *frame, fh_point position) {
    fh_draw_sphere(frame, position, 0.12F, blue);
}

static void draw_own_bolts(screen *own, const fh_frame *frame) {
    for (int i = 0; frame->client && i < FH_COUNT(own->bolts); i++) {
        if (count_down(&own->bolts[i].seconds, frame)) {
            bolt *flying = &own->bolts[i].flying;
            fh_cast sweep = fall(flying, fh_client_state(frame->client).pawn, frame->elapsed);
            flying->position = fh_point_offset(sweep.from, sweep.travel);
            own->bolts[i].seconds *= fh_client_cast(frame->client, &sweep, NULL) ? 0 : 1;
            draw_bolt(frame, flying->position);
        }
    }
}

static void draw_medkit(const fh_frame *frame, const medkit *kit) {
    fh_point centre = fh_point_offset(kit->position, fh_vec(0, 0.8F, 0));
    float yaw = (float)fmod(frame->seconds * 90, 360);
    fh_draw_box(frame, centre, fh_vec(0.7F, 0.22F, 0.22F), yaw, red);
    fh_draw_box(frame, centre, fh_vec(0.22F, 0.7F, 0.22F), yaw, red);
}

static void draw_score(const fh_frame *frame, const score *shown, int line) {
    const char *name = "(away)";
    for (int i = 0; i < frame->pawn_count; i++) {
        name = frame->pawns[i].id == (fh_pawn_id)shown->pawn ? frame->pawns[i].name : name;
    }
    char text[100];
    (void)snprintf(text, sizeof text, "%s  %d", name, (int)shown->kills);
    fh_draw_text(frame, frame->width - 24, 30 + 24 * (float)line, 18, FH_ALIGN_RIGHT, text,
                 (fh_pawn_id)shown->pawn == frame->followed->id ? gold : white);
}

static void draw_objects(const fh_frame *frame) {
    int lines = 0;
    for (int i = 0; i < frame->object_count; i++) {
        const fh_object *object = &frame->objects[i];
        bool has_stand_in = frame->client && object->cause == &thrown;
        fh_draw_instead_of(frame, object);
        if (object->type == &medkit_type) {
            draw_medkit(frame, object->data);
        } else if (object->type == &bolt_type && !has_stand_in) {
            draw_bolt(frame, ((const bolt *)object->data)->position);
        } else if (object->type == &score_type && lines < SCORES_SHOWN) {
            draw_score(frame, object->data, lines++);
        }
    }
}

static void draw_hud(screen *own, const fh_frame *frame) {
    float middle = frame->width / 2, low = frame->height - 120;
    for (int i = 0; i < FH_COUNT(own->news) && count_down(&own->news[i].seconds, frame); i++) {
        fh_draw_text(frame, frame->width - 24, low - 22 * (float)i, 15, FH_ALIGN_RIGHT,
                     own->news[i].text, white);
    }
    /* Another player's health reads as 0, since it is private. */
    fighter followed = {0};
    if (fh_pawn_read(frame->followed, &fighter_block, &followed) && followed.health > 0) {
        fh_draw_rectangle(frame, middle - 100, low, 200, 12, 0x00000080);
        fh_draw_rectangle(frame, middle - 100, low, 200 * (float)followed.health / FULL_HEALTH, 12,
                          red);
    }
    uint32_t color = count_down(&own->hit_seconds, frame) ? red : white;
    if (frame->camera == FH_CAMERA_FIRST) {
        fh_draw_rectangle(frame, middle - 8, frame->height / 2 - 1, 16, 2, color);
        fh_draw_rectangle(frame, middle - 1, frame->height / 2 - 8, 2, 16, color);
    }
}

void draw(void *state, const fh_frame *frame) {
    screen *own = state;
    for (int i = 0; i < FH_COUNT(own->tracers); i++) {
        if (count_down(&own->tracers[i].seconds, frame)) {
            fh_draw_capsule(frame, own->tracers[i].line.from, own->tracers[i].line.to, 0.012F,
                            0xFFD84AC0);
        }
    }
    draw_own_bolts(own, frame);
    draw_objects(frame);
    draw_hud(own, frame);
}
