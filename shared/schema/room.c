#include "shared/schema/room.h"

#include "shared/base/report.h"

typedef struct resource {
    const char *what;
    int room;     /* a game's; it may grow from one release to the next, and never shrinks */
    int capacity; /* for the game's and the built-in ones together */
} resource;

/* The first FH_KINDS count the parts of one kind, and FH_KIND_NONE those of all kinds. */
enum { STATE_WORDS = FH_KINDS, STATE_BITS, INPUT_WORDS, SETTINGS, PRESET_VALUES };
enum { STATE_BYTES = PRESET_VALUES + 1, INPUT_BYTES, SETTING_BYTES };

static const resource resources[] = {
    [FH_KIND_NONE] = {"registered things", 186, FH_MAX_PARTS},
    [FH_KIND_STATE] = {"state blocks", 45, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_INPUT] = {"input blocks", 47, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_SETTINGS] = {"settings blocks", 47, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_TAG] = {"tags", 19, FH_MAX_TAGS},
    [FH_KIND_EVENT] = {"events", 32, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_MODE] = {"modes", 24, FH_MAX_MODES},
    [FH_KIND_TRANSITION] = {"transitions", 42, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_MOVE] = {"moves", 37, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_MODIFIER] = {"modifiers", 45, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_EFFECT] = {"effects", 39, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_ADJUSTER] = {"adjusters", 48, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_CURVE] = {"curves", 48, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_PRESET] = {"presets", 48, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_OBJECT] = {"types of object", 48, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_MESSAGE] = {"types of message", 48, FH_MAX_PARTS_OF_A_KIND},
    [FH_KIND_VEHICLE] = {"vehicles", 48, FH_MAX_PARTS_OF_A_KIND},
    [STATE_WORDS] = {"numbers in a pawn's state", 90, FH_MAX_STATE_WORDS},
    [STATE_BITS] = {"bits of a pawn's state, which must fit about half a datagram; give fields a "
                    "range and a step",
                    1218, 8 * FH_MAX_STATE_BYTES},
    [INPUT_WORDS] = {"numbers in an input", 32, FH_MAX_INPUT_WORDS},
    [SETTINGS] = {"settings", 86, FH_MAX_SETTINGS},
    [PRESET_VALUES] = {"values in presets", 256, FH_MAX_PRESET_VALUES},
    [STATE_BYTES] = {"bytes of state structs", 1952, FH_MAX_BLOCK_BYTES},
    [INPUT_BYTES] = {"bytes of input structs", 2000, FH_MAX_BLOCK_BYTES},
    [SETTING_BYTES] = {"bytes of settings structs", 1856, FH_MAX_BLOCK_BYTES},
};

_Static_assert(FH_COUNT(resources) == FH_RESOURCES, "the registry has a count for each");

static void measure(const fh_rules *rules, int used[FH_RESOURCES]) {
    for (int kind = 0; kind < FH_KINDS; kind++) {
        used[kind] = kind == FH_KIND_NONE ? rules->part_count : rules->kind_count[kind];
    }
    used[STATE_WORDS] = rules->state_word_count;
    used[STATE_BITS] = 0;
    for (int i = 0; i < rules->state_word_count; i++) {
        used[STATE_BITS] += rules->state_words[i].bits;
    }
    /* A tag or mode past the first word of its mask costs a bit, which is not the game's doing. */
    used[STATE_BITS] -= rules->state_words[FH_CORE_WORD(more_tags)].bits +
                        rules->state_words[FH_CORE_WORD(more_disabled_modes)].bits;
    used[STATE_BITS] += FH_MAX_TAGS + FH_MAX_MODES - 2 * FH_MASK_WORD_BITS;
    used[INPUT_WORDS] = rules->command_word_count;
    used[SETTINGS] = rules->setting_count;
    used[PRESET_VALUES] = rules->preset_value_count;
    used[STATE_BYTES] = rules->block_bytes[FH_KIND_STATE];
    used[INPUT_BYTES] = rules->block_bytes[FH_KIND_INPUT];
    used[SETTING_BYTES] = rules->block_bytes[FH_KIND_SETTINGS];
}

bool fh_rules_seal(fh_rules *rules, fh_error *error) {
    measure(rules, rules->built_in);
    rules->built_in_settings = rules->setting_count;
    for (int i = 0; i < FH_RESOURCES; i++) {
        if (rules->built_in[i] + resources[i].room > resources[i].capacity) {
            return fh_fail(error, FH_ERROR_LIMIT, "the built-in parts leave a game under %d %s",
                           resources[i].room, resources[i].what);
        }
    }
    return true;
}

bool fh_rules_check_room(const fh_rules *rules, fh_error *error) {
    int used[FH_RESOURCES];
    measure(rules, used);
    for (int i = 0; i < FH_RESOURCES; i++) {
        if (used[i] - rules->built_in[i] > resources[i].room) {
            return fh_fail(error, FH_ERROR_LIMIT, "a game has room for only %d %s",
                           resources[i].room, resources[i].what);
        }
    }
    return true;
}
