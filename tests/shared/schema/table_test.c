/* A table that would corrupt its struct is refused. */
#include "tests/shared/schema/members.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/game.h>
#include <foothold/solo.h>

static fh_rules *rules;
static fh_error error;
static const char *const suits[] = {"clubs", "hearts", NULL};

static void set_up(void) {
    rules = fh_rules_create(NULL);
}

static void tear_down(void) {
    fh_rules_destroy(rules);
}

TestSuite(table, .init = set_up, .fini = tear_down);

#define FIELD(member, type) FH_FIELD(members, member, FH_FIELD_##type)

Test(table, a_member_of_another_type_is_refused_by_name) {
    static const struct {
        fh_field field;
        const char *message;
    } cases[] = {
        {{FIELD(byte, INT)}, "field \"byte\" needs an int32_t"},
        {{FIELD(real, INT)}, "field \"real\" needs an int32_t"},
        {{FIELD(precise, FLOAT)}, "field \"precise\" needs a float"},
        {{FIELD(whole, ANGLE)}, "field \"whole\" needs a float"},
        {{FIELD(whole, BOOL)}, "field \"whole\" needs a bool"},
        {{FIELD(point, VEC3)}, "field \"point\" needs an fh_vec3"},
        {{FIELD(vector, POINT)}, "field \"vector\" needs an fh_point"},
        {{FIELD(curve, MODE)}, "field \"curve\" needs a member that points"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_block block = {"own", {sizeof(members), &cases[i].field, 1}};
        cr_assert_not(fh_rules_add_state(rules, &block, &error));
        fh_assert_contains(error.message, cases[i].message);
        cr_assert_not(fh_rules_add_input(rules, &block, &error));
        fh_assert_contains(error.message, cases[i].message);
        cr_assert_not(fh_rules_add_effect(rules, &(fh_effect){"own", block.table}, &error));
        fh_assert_contains(error.message, cases[i].message);
        cr_assert_not(fh_rules_add_object(rules, &(fh_object_type){"own", block.table}, &error));
        fh_assert_contains(error.message, cases[i].message);
    }
}

Test(table, a_default_outside_its_range_is_refused_by_name) {
    static const struct {
        fh_field field;
        members defaults;
        const char *message;
    } cases[] = {
        {{FIELD(whole, INT), .min = -10},
         {.whole = 100},
         "\"whole\" is 100, outside its range of -10 to 0; a max that is left out is 0"},
        {{FIELD(whole, INT), .min = 1, .max = 9}, {.whole = 0}, "\"whole\" is 0, outside"},
        {{FIELD(real, FLOAT), .max = 5}, {.real = -1}, "\"real\" is -1, outside"},
        {{FIELD(real, FLOAT), .step = 0.001F}, {.real = 1e7F}, "\"real\" is 10000000, outside"},
        {{FIELD(real, ANGLE), .max = 45}, {.real = 90}, "\"real\" is 90, outside"},
        {{FIELD(choice, CHOICE), .choices = suits}, {.choice = 2}, "\"choice\" is 2, outside"},
        {{FIELD(vector, VEC3), .max = 5}, {.vector = {1, 2, 6}}, "\"vector\" is 6, outside"},
        {{FIELD(point, POINT)}, {.point = {0, INT32_MAX, 0}}, "\"point\" is 2147483647, outside"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_block block = {"own", {sizeof(members), &cases[i].field, 1}, &cases[i].defaults};
        cr_assert_not(fh_rules_add_state(rules, &block, &error));
        fh_assert_contains(error.message, cases[i].message);
        cr_assert_not(fh_rules_add_settings(rules, &block, &error));
    }
}

Test(table, what_suits_keeps_its_value) {
    static const fh_field fields[] = {
        {FIELD(id, INT)},
        {FIELD(choice, CHOICE), .choices = suits},
        {FIELD(reals, VEC3), -8, 8, 0.5F},
        {FIELD(real, FLOAT), .min = -0.1F, .max = 0.1F},
        {"whole", FH_FIELD_INT, offsetof(members, whole), -10, 0},
    };
    static const members given = {
        .whole = -10, .id = 4000000000U, .choice = HEARTS, .real = 0.1F, .reals = {-8, 0.5F, 8}};
    static const fh_block block = {"own", FH_TABLE(members, fields), &given};
    static const fh_field lives[] = {{FIELD(whole, INT), .min = 1, .max = 9}};
    static const fh_block no_defaults = {"lives", FH_TABLE(members, lives)};
    cr_assert(fh_rules_add_state(rules, &block, &error) &&
                  fh_rules_add_state(rules, &no_defaults, &error),
              "%s", error.message);
    fh_solo_def def = fh_solo_defaults();
    def.rules = rules;
    fh_solo *solo = fh_solo_create(&def, NULL);
    fh_pawn pawn;
    members read;
    cr_assert(fh_solo_pawn(solo, fh_solo_spawn(solo, fh_point_at(0, 0, 0), 0, NULL), &pawn));
    cr_assert(fh_pawn_read(&pawn, &block, &read));
    cr_assert(read.whole == -10 && read.id == given.id && read.choice == HEARTS);
    cr_assert(read.real == 0.1F && read.reals[0] == -8 && read.reals[2] == 8);
    cr_assert(fh_pawn_read(&pawn, &no_defaults, &read) && read.whole == 1);
    fh_solo_destroy(solo);
}
