#include "client/window/pawn_model.h"

#define VISOR_COLOR 0x1C2430FFU
#define GLOVE_COLOR 0xF4F6FAFFU

static const double strides_a_second = 2.2;

uint32_t fh_pawn_color(const fh_pawn *pawn) {
    static const uint32_t others[] = {0x4C8DF6FF, 0xE85D9BFF, 0x8BCB3FFF, 0xA77BF3FF,
                                      0x27BFD6FF, 0xF2CB3AFF, 0x3CC98EFF, 0xD9DEE8FF};
    return pawn->is_local ? 0xFF7A2FFF : others[pawn->id % FH_COUNT(others)];
}

fh_mantle fh_pawn_mantle(const fh_pawn *pawn) {
    fh_mantle mantle = {FH_MANTLE_NONE};
    if (pawn->state) {
        (void)fh_pawn_read(pawn, &fh_mantle_block, &mantle);
    }
    return mantle;
}

static void add(fh_pawn_model *model, fh_vec3 centre, fh_vec3 half_size, float radius,
                uint32_t color) {
    model->pieces[model->count++] = (fh_piece_of_pawn){centre, half_size, radius, color};
}

/* `side` is 1 for the right and -1 for the left, and `swing` runs from -1 to 1. */
static fh_vec3 hand_place(const fh_pawn *pawn, float side, float swing) {
    float radius = pawn->radius;
    fh_mantle mantle = fh_pawn_mantle(pawn);
    if (mantle.kind != FH_MANTLE_NONE) {
        /* They reach for the ledge, and the body climbs past them. */
        float height = pawn->height * (1.05F - 0.8F * fh_min(mantle.progress * 1.4F, 1));
        return fh_vec(side * radius, height, -1.35F * radius);
    }
    if (pawn->mode == &fh_mode_climbing) {
        /* Hand over hand, once in each metre. */
        float reach = side * fh_sin(360 * (float)fmod(fh_metres(pawn->position.y), 1));
        return fh_vec(side * 1.2F * radius, pawn->height * (0.8F + 0.12F * reach), -radius);
    }
    if (pawn->state && pawn->mode == &fh_mode_falling) {
        return fh_vec(side * 1.55F * radius, pawn->height * 0.72F, 0);
    }
    return fh_vec(side * 1.3F * radius, pawn->height * 0.45F, side * swing * 1.1F * radius);
}

static void add_visor(fh_pawn_model *model, float height, float radius) {
    add(model, fh_vec(0, height, -0.66F * radius),
        fh_vec(0.4F * radius, 0.03F * radius, 0.15F * radius), 0.33F * radius, VISOR_COLOR);
}

fh_pawn_model fh_pawn_model_of(const fh_pawn *pawn, uint32_t color, double seconds) {
    float radius = pawn->radius, line = fh_max(pawn->height / 2 - radius, 0);
    float pace = fh_min(fh_length(fh_flat(pawn->velocity)) / 6, 1);
    float swing = pace * fh_sin((float)fmod(seconds * strides_a_second + pawn->id * 0.37, 1) * 360);
    fh_pawn_model model = {.lean = fh_pawn_mantle(pawn).kind == FH_MANTLE_NONE ? 7 * pace : 0};
    add(&model, fh_vec(0, radius + line, 0), fh_vec(0, line, 0), radius, color);
    add_visor(&model, radius + 2 * line, radius);
    if (line > 0) {
        add(&model, fh_vec(0, radius + 1.25F * line, 0.95F * radius),
            fh_vec(0.4F * radius, 0.36F * line, 0.12F * radius), 0.24F * radius, GLOVE_COLOR);
        for (int side = -1; side <= 1; side += 2) {
            add(&model, hand_place(pawn, (float)side, swing), fh_vec(0, 0, 0), 0.3F * radius,
                GLOVE_COLOR);
        }
    }
    return model;
}

/* It reaches down only to the vehicle's centre, so nothing of it shows underneath. */
fh_pawn_model fh_driver_model_of(const fh_pawn *pawn, uint32_t color, float roof) {
    float radius = pawn->radius, top = roof + 0.45F * pawn->height;
    float line = fh_max(top / 2 - radius, 0);
    fh_pawn_model model = {0};
    add(&model, fh_vec(0, radius + line, 0), fh_vec(0, line, 0), radius, color);
    add_visor(&model, radius + 2 * line, radius);
    for (int side = -1; side <= 1; side += 2) {
        add(&model, fh_vec((float)side * 0.8F * radius, roof + 0.7F * radius, -1.4F * radius),
            fh_vec(0, 0, 0), 0.3F * radius, GLOVE_COLOR);
    }
    return model;
}
