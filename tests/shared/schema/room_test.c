/* A new built-in part takes nothing from a game. The amounts are those that release 0.1 left. */
#include "shared/schema/room.h"
#include "shared/schema/settings.h"
#include "tests/shared/mover/flat.h"
#include "tests/support/scratch.h"

/* Every definition begins with its name. Zero is valid for the rest of these. */
typedef union any_part {
    fh_tag tag;
    fh_event_type event;
    fh_mode mode;
    fh_transition transition;
    fh_move move;
    fh_modifier modifier;
    fh_effect effect;
    fh_block block;
} any_part;

static any_part *new_part(const char *name) {
    static any_part parts[1024];
    static int used;
    cr_assert_lt(used, FH_COUNT(parts));
    parts[used].tag.name = name;
    return &parts[used++];
}

static bool add(fh_rules *rules, fh_kind kind, const any_part *part, fh_error *error) {
    switch (kind) {
    case FH_KIND_TAG:
        return fh_rules_add_tag(rules, &part->tag, error);
    case FH_KIND_EVENT:
        return fh_rules_add_event(rules, &part->event, error);
    case FH_KIND_MODE:
        return fh_rules_add_mode(rules, &part->mode, error);
    case FH_KIND_TRANSITION:
        return fh_rules_add_transition(rules, &part->transition, error);
    case FH_KIND_MOVE:
        return fh_rules_add_move(rules, &part->move, error);
    case FH_KIND_MODIFIER:
        return fh_rules_add_modifier(rules, &part->modifier, error);
    case FH_KIND_EFFECT:
        return fh_rules_add_effect(rules, &part->effect, error);
    case FH_KIND_STATE:
        return fh_rules_add_state(rules, &part->block, error);
    case FH_KIND_INPUT:
        return fh_rules_add_input(rules, &part->block, error);
    default:
        return fh_rules_add_settings(rules, &part->block, error);
    }
}

static const struct {
    fh_kind kind;
    int room;
} kinds[] = {{FH_KIND_MODE, 24},       {FH_KIND_TAG, 19},   {FH_KIND_EVENT, 32},
             {FH_KIND_TRANSITION, 42}, {FH_KIND_MOVE, 37},  {FH_KIND_MODIFIER, 45},
             {FH_KIND_EFFECT, 39},     {FH_KIND_STATE, 45}, {FH_KIND_INPUT, 47},
             {FH_KIND_SETTINGS, 47}};

/* As a later release would be, with a part of each kind that is called "later". */
static fh_rules *later_rules(void) {
    fh_error error;
    fh_rules *rules = fh_rules_create(&error);
    cr_assert_not_null(rules, "%s", error.message);
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        cr_assert(fh_rules_enter_yielding(rules, kinds[i].kind, new_part("later"), "foothold:later",
                                          &error),
                  "%s", error.message);
    }
    cr_assert(fh_rules_seal(rules, &error), "%s", error.message);
    return rules;
}

/* Returns how many were accepted. */
static int fill(fh_rules *rules, fh_kind kind) {
    fh_error error;
    int count = 0;
    while (add(rules, kind, new_part(fh_test_format("own%d", count)), &error)) {
        count++;
    }
    cr_assert_eq(error.status, FH_ERROR_LIMIT, "%s", error.message);
    return count;
}

Test(room, a_game_keeps_its_room_for_parts) {
    fh_rules *together = later_rules();
    int total = 0;
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        fh_rules *rules = later_rules();
        cr_expect_eq(fill(rules, kinds[i].kind), kinds[i].room, "%s", fh_kind_name(kinds[i].kind));
        fh_rules_destroy(rules);
        total += fill(together, kinds[i].kind);
    }
    cr_assert_eq(total, 186);
    fh_rules_destroy(together);
}

/* Whether there is room for a block of that many whole numbers, with `bits` among them. */
static bool fits(fh_kind kind, int count, int bits, size_t bytes) {
    static fh_field fields[128];
    for (int i = 0; i < count; i++) {
        int own = bits / count + (i < bits % count);
        fields[i] = (fh_field){fh_test_format("f%d", i), FH_FIELD_INT, (size_t)i * sizeof(int32_t),
                               .max = (float)((1 << own) - 1)};
    }
    any_part part = {.block = {"own", {bytes, fields, count}}};
    fh_rules *rules = later_rules();
    bool is_added = add(rules, kind, &part, NULL);
    fh_rules_destroy(rules);
    return is_added;
}

Test(room, a_game_keeps_its_room_for_fields) {
    cr_assert(fits(FH_KIND_STATE, 90, 1218, 1952));
    cr_assert_not(fits(FH_KIND_STATE, 91, 1218, 1952));
    cr_assert_not(fits(FH_KIND_STATE, 90, 1219, 1952));
    cr_assert(fits(FH_KIND_INPUT, 32, 256, 2000));
    cr_assert(fits(FH_KIND_SETTINGS, 86, 860, 1856));
}

Test(room, built_in_parts_may_not_take_a_games_room) {
    fh_rules *rules = fh_rules_create(NULL);
    while (rules->kind_count[FH_KIND_MODE] <= FH_MAX_MODES - 24) {
        const char *name = fh_test_format("more%d", rules->part_count);
        cr_assert(fh_rules_enter(rules, FH_KIND_MODE, new_part(name), NULL));
    }
    fh_error error;
    cr_assert_not(fh_rules_seal(rules, &error));
    fh_assert_contains(error.message, "under 24 modes");
    fh_rules_destroy(rules);
}

Test(room, the_last_mode_and_tag_work_like_the_first) {
    fh_rules *rules = later_rules();
    fill(rules, FH_KIND_TAG);
    const fh_tag *tag = fh_rules_tag(rules, rules->kind_count[FH_KIND_TAG] - 1);
    any_part *last = NULL;
    for (int i = 0; i < 24; i++) {
        last = new_part(fh_test_format("own%d", i));
        last->mode.tags[0] = tag;
        cr_assert(add(rules, FH_KIND_MODE, last, NULL));
    }
    fh_course *course = flat_with(rules);
    const fh_effect *effects[] = {&fh_effect_disable_mode, &fh_effect_enable_mode};
    for (int i = 0; i < FH_COUNT(effects); i++) {
        fh_mode_choice choice = {&last->mode};
        fh_course_order(course, (fh_order){.effect = effects[i], .data = &choice});
        fh_course_order(course, (fh_order){.effect = &fh_effect_queue_mode, .data = &choice});
        fh_course_run(course, 2);
        fh_assert_mode(course, i ? &last->mode : &fh_mode_walking);
        cr_assert_eq(fh_pawn_has_tag(&course->pawn, tag), i == 1);
    }
    cr_assert(fh_state_layout(rules).words[FH_CORE_WORD(more_tags)].shared);
    fh_course_close(course);
    fh_rules_destroy(rules);
}

Test(room, a_games_part_keeps_its_name) {
    fh_rules *rules = later_rules();
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        const fh_part *built_in =
            fh_part_at(rules, kinds[i].kind, rules->kind_count[kinds[i].kind] - 1);
        cr_assert_str_eq(built_in->name, "later");
        const any_part *own = new_part("later");
        cr_assert(add(rules, kinds[i].kind, own, NULL));
        cr_assert_str_eq(fh_rules_name(rules, own), "later");
        cr_assert_str_eq(built_in->name, "foothold:later");
        cr_assert_not(add(rules, kinds[i].kind, new_part("later"), NULL));
    }
    fh_setting_value value;
    cr_assert(fh_setting_parse(rules, (fh_setting){"starting_mode", "later"}, &value, NULL));
    cr_assert_eq(value.word, rules->kind_count[FH_KIND_MODE]);
    fh_layout layout = fh_state_layout(rules);
    cr_assert_str_eq(layout.words[layout.count - 2].name, "events.foothold:later");
    cr_assert_str_eq(layout.words[layout.count - 1].name, "events.later");
    fh_rules_destroy(rules);
}

Test(room, a_games_setting_keeps_its_name_even_on_the_showcase) {
    static const fh_field ticks = {"coyote_time", FH_FIELD_INT, .max = 30};
    static const fh_block own = {"own", {sizeof(int32_t), &ticks, 1}};
    static const fh_block again = {"again", {sizeof(int32_t), &ticks, 1}};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_settings(rules, &own, NULL));
    cr_assert_not(fh_rules_add_settings(rules, &again, NULL));
    cr_assert_eq(fh_setting_slot_of(rules, "coyote_time", NULL), rules->setting_count - 1);

    fh_error error;
    fh_level *level = fh_level_showcase(&error);
    const fh_setting settings[] = {{"coyote_time", "7"}, {"foothold:min_tread", "0.25"}};
    fh_world *world = fh_world_create(&(fh_world_def){level, rules, 60, settings, 2}, &error);
    cr_assert_not_null(world, "%s", error.message);
    cr_assert_eq(fh_world_settings(world, 0)->coyote_time, 0.1F);
    cr_assert_eq(fh_world_settings(world, 0)->min_tread, 0.25F);
    fh_world_destroy(world);
    fh_level_destroy(level);
    fh_rules_destroy(rules);
}
