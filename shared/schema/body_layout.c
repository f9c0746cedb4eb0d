#include "shared/schema/body_layout.h"

#define NUMBER(name, units, least, most, width)                                                    \
    { "body." name, FH_WORD_NUMBER, 1.0F / (units), least, most, width }
#define DISCRETE(name, most, width)                                                                \
    { "body." name, FH_WORD_DISCRETE, 1, 0, most, width }
#define VECTOR(name, units, most, width)                                                           \
    NUMBER(name ".x", units, -(most), most, width),                                                \
        NUMBER(name ".y", units, -(most), most, width),                                            \
        NUMBER(name ".z", units, -(most), most, width)

static const fh_word words[] = {
    VECTOR("position", FH_GRID, FH_MAX_COORDINATE, 31),
    VECTOR("rotation", FH_ROTATION_UNITS, FH_ROTATION_UNITS, 21),
    NUMBER("rotation.w", FH_ROTATION_UNITS, 0, FH_ROTATION_UNITS, 20),
    VECTOR("velocity", FH_BODY_SPEED_UNITS, FH_MAX_BODY_SPEED *FH_BODY_SPEED_UNITS, 20),
    VECTOR("angular_velocity", FH_BODY_SPEED_UNITS, FH_MAX_BODY_SPIN *FH_BODY_SPEED_UNITS, 19),
    DISCRETE("calm_ticks", FH_BODY_ASLEEP, 7),
    DISCRETE("impacts", UINT8_MAX, 8),
    NUMBER("impact_speed", FH_IMPACT_SPEED_UNITS, 0, UINT8_MAX, 8),
    DISCRETE("impact_solid", FH_MAX_SOLIDS + FH_MAX_BODIES, 17)};

_Static_assert(FH_COUNT(words) == FH_BODY_WORDS, "every word of a body's state has a name");

fh_layout fh_body_layout(void) {
    return (fh_layout){words, FH_BODY_WORDS};
}

const fh_saved_body *fh_saved_body_find(fh_saved_bodies bodies, fh_body_id id) {
    int low = 0;
    for (int high = bodies.count; low < high;) {
        int middle = (low + high) / 2;
        if (bodies.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < bodies.count && bodies.items[low].id == id ? &bodies.items[low] : NULL;
}

bool fh_saved_bodies_copy(fh_list *to, fh_saved_bodies from) {
    return fh_list_assign(to, from.items, from.count, sizeof *from.items);
}

fh_difference fh_saved_bodies_compare(fh_saved_bodies first, fh_saved_bodies second,
                                      fh_body_id *body) {
    fh_difference found = {0};
    for (int i = 0; i < first.count && !found.field; i++) {
        const fh_saved_body *other = fh_saved_body_find(second, first.items[i].id);
        if (other) {
            found = fh_words_compare(fh_body_layout(), first.items[i].words, other->words);
        }
        if (found.field && body) {
            *body = first.items[i].id;
        }
    }
    return found;
}
