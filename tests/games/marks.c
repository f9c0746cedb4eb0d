/* A game with the event that tests/samples/events-v2.replay holds, and nothing else. */
#include <foothold/program.h>

typedef struct mark {
    fh_point place;
    fh_vec3 velocity;
    const fh_mode *mode;
    int32_t tick;
} mark;

static const fh_field fields[] = {{FH_FIELD(mark, place, FH_FIELD_POINT)},
                                  {FH_FIELD(mark, velocity, FH_FIELD_VEC3)},
                                  {FH_FIELD(mark, mode, FH_FIELD_MODE)},
                                  {FH_FIELD(mark, tick, FH_FIELD_INT)}};
static const fh_event_type marked = {"marked", .data = FH_TABLE(mark, fields)};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_event(rules, &marked, error);
}

const fh_game foothold_game = {FH_GAME("marks", "1"), .add_types = add_types};
