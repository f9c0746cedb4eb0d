/* The inside of fh_rules. It holds no pointer into itself, so it can be copied. */
#ifndef FH_SCHEMA_REGISTRY_H
#define FH_SCHEMA_REGISTRY_H

#include "shared/schema/rules.h"
#include "shared/schema/state.h"

typedef enum fh_kind {
    FH_KIND_NONE,
    FH_KIND_STATE,
    FH_KIND_INPUT,
    FH_KIND_SETTINGS,
    FH_KIND_TAG,
    FH_KIND_EVENT,
    FH_KIND_MODE,
    FH_KIND_TRANSITION,
    FH_KIND_MOVE,
    FH_KIND_MODIFIER,
    FH_KIND_EFFECT,
    FH_KIND_ADJUSTER,
    FH_KIND_CURVE,
    FH_KIND_PRESET,
    FH_KIND_OBJECT,
    FH_KIND_MESSAGE,
    FH_KIND_VEHICLE,
    FH_KINDS
} fh_kind;

typedef struct fh_part {
    fh_kind kind;
    const void *def;
    const char *name;      /* the definition's, unless a game has taken that */
    const fh_table *table; /* a block's fields, or an order's or event's data */
    int index;             /* among its kind */
    int first, count; /* a block's words or a preset's values; an event's counter and data words */
    uint16_t to;      /* the id of a transition's mode */
    int offset; /* of a block's struct among those of its kind, or a stepped object's position */
    uint64_t tags;
    const char *spare_name; /* of a built-in part whose name a game may take */
} fh_part;

typedef struct fh_press {
    int count_word;    /* in the command; the expired count follows it */
    int consumed_word; /* in the state */
    int offset;        /* of its bool among the input structs */
} fh_press;

typedef struct fh_setting_slot {
    const fh_field *field;
    int offset;  /* of its struct among the settings structs */
    bool yields; /* it is built in, and a game may take its name */
} fh_setting_slot;

typedef struct fh_setting_value {
    int slot;
    int32_t word;
} fh_setting_value;

enum { FH_ORDER_WORDS = sizeof(fh_packed_order) / sizeof(int32_t), FH_PART_BUCKETS = 512 };
enum { FH_RESOURCES = FH_KINDS + 8 };

/* Before a built-in name, it reaches that part or setting even if a game has taken the name. No
 * name of a game's can hold its colon. */
#define FH_BUILT_IN_PREFIX "foothold:"

struct fh_rules {
    fh_part parts[FH_MAX_PARTS + 1]; /* by id; 0 is none */
    int part_count;
    uint16_t buckets[FH_PART_BUCKETS]; /* ids, by a hash of the definition's address */
    uint16_t of_kind[FH_KINDS][FH_MAX_PARTS_OF_A_KIND];
    int kind_count[FH_KINDS];
    int block_bytes[FH_KIND_SETTINGS + 1];
    uint16_t transition_order[FH_MAX_PARTS_OF_A_KIND]; /* ids */

    fh_word state_words[FH_MAX_STATE_WORDS];
    int state_word_count;
    int32_t spawn_words[FH_MAX_STATE_WORDS];
    uint16_t transient_words[FH_MAX_STATE_WORDS];
    int transient_count;
    fh_word order_words[FH_ORDER_WORDS];

    fh_word command_words[FH_MAX_INPUT_WORDS];
    int command_word_count;
    fh_press presses[FH_MAX_INPUT_WORDS / 2];
    int press_count;

    fh_setting_slot settings[FH_MAX_SETTINGS];
    int32_t default_settings[FH_MAX_SETTINGS];
    int setting_count;
    fh_setting_value preset_values[FH_MAX_PRESET_VALUES];
    int preset_value_count;

    int built_in[FH_RESOURCES]; /* how much of each the built-in parts use; see room.h */
    int built_in_settings;      /* they have the first slots */

    fh_game game;

    fh_word event_words[FH_MAX_PARTS_OF_A_KIND][FH_MAX_EVENT_WORDS];
    fh_word stepped_words[FH_MAX_STEPPED_WORDS]; /* of each type of object that has a step */
    int stepped_word_count;
};

/* Room for the structs of one kind of block, or for an order's data. */
typedef union fh_block_memory {
    unsigned char bytes[FH_MAX_BLOCK_BYTES];
    fh_input input;
    fh_settings settings;
    max_align_t alignment;
} fh_block_memory;

typedef union fh_data_memory {
    unsigned char bytes[FH_MAX_DATA_BYTES];
    max_align_t alignment;
} fh_data_memory;

/* Room for the struct of one object or message. */
typedef union fh_record_memory {
    unsigned char bytes[FH_MAX_RECORD_BYTES];
    max_align_t alignment;
} fh_record_memory;

/* Every definition begins with its name. */
static inline const char *fh_name_of(const void *def) {
    return *(const char *const *)def;
}

static inline unsigned fh_bucket_of(const void *def) {
    return (uint32_t)((uintptr_t)def >> 3) * 0x9E3779B1U >> 23;
}

/* The part of kind FH_KIND_NONE if `def` is not registered. */
static inline const fh_part *fh_part_of(const fh_rules *rules, const void *def) {
    for (unsigned bucket = fh_bucket_of(def);; bucket = (bucket + 1) % FH_PART_BUCKETS) {
        const fh_part *part = &rules->parts[rules->buckets[bucket]];
        if (part->def == def || !part->def) {
            return part;
        }
    }
}

/* Likewise for an index that is out of range. */
static inline const fh_part *fh_part_at(const fh_rules *rules, fh_kind kind, int index) {
    bool exists = index >= 0 && index < rules->kind_count[kind];
    return &rules->parts[exists ? rules->of_kind[kind][index] : 0];
}

static inline const fh_part *fh_part_by_id(const fh_rules *rules, int32_t id) {
    return &rules->parts[id > 0 && id <= rules->part_count ? id : 0];
}

const char *fh_kind_name(fh_kind kind);
/* Registers a part. On failure `rules` may be left half changed. */
bool fh_rules_enter(fh_rules *rules, fh_kind kind, const void *def, fh_error *error);
/* Registers a built-in part that some release did not have. If a game registers one of the same
 * kind and name, this one is known by `spare_name` from then on: its name with the prefix. */
bool fh_rules_enter_yielding(fh_rules *rules, fh_kind kind, const void *def, const char *spare_name,
                             fh_error *error);

#endif
