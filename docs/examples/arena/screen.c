/* What a player sees. The own shots and rockets are shown at once, before the server hears of them.
 */
#include "arena.h"

#include <stdio.h>
#include <string.h>

static const uint32_t white = 0xFFFFFFFF, gold = 0xFFD84AFF, red = 0xE5484DFF, fire = 0xFF7A30FF;
static const float blast_seconds = 0.25F;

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
    bool is_new = event->certainty == FH_EVENT_PREDICTED || event->certainty == FH_EVENT_FINAL;
    blast seen;
    if (event->certainty == FH_EVENT_PREDICTED && event->type == &shot) {
        show_shot(own, client, event);
    } else if (is_new && fh_event_read(event, &exploded, &seen)) {
        unsigned at = own->blast_count++ % FH_COUNT(own->blasts);
        own->blasts[at].seen = seen;
        own->blasts[at].seconds = blast_seconds;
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

/* Each grows and thins out. */
static void draw_blasts(screen *own, const fh_frame *frame) {
    for (int i = 0; i < FH_COUNT(own->blasts); i++) {
        if (count_down(&own->blasts[i].seconds, frame)) {
            float left = own->blasts[i].seconds / blast_seconds;
            fh_draw_sphere(frame, own->blasts[i].seen.position, BLAST_RADIUS * (1 - left * left),
                           (fire & ~0xFFU) | (uint32_t)(left * 200));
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
        fh_draw_instead_of(frame, object);
        if (object->type == &medkit_type) {
            draw_medkit(frame, object->data);
        } else if (object->type == &rocket_type) {
            fh_draw_sphere(frame, ((const rocket *)object->data)->position, 0.1F, fire);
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
    draw_blasts(own, frame);
    draw_objects(frame);
    draw_hud(own, frame);
}
