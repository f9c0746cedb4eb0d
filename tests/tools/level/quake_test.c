/* The classes of the Quake games that move or act. */
#include "tests/support/program.h"
#include "tests/tools/level/editor.h"

/* From [0, 0, -1] to [2, 3, 0]. */
#define BLOCK BRUSH("a", 0, 0, 0, 96, 48, 144)
#define FAR_BLOCK BRUSH("a", 192, 0, 0, 240, 48, 48)
/* At the level's origin. */
#define HINGED fh_test_format("%s%s", BLOCK, BRUSH("origin", -8, -8, -8, 8, 8, 8))

static const char *entity(const char *class, const char *pairs, const char *brushes) {
    return fh_entity_with(fh_test_format("'classname' '%s'\n%s", class, pairs), brushes);
}

static const fh_imported *import_entities(const char *const *entities) {
    const char *text = "";
    for (; *entities; entities++) {
        text = fh_test_format("%s%s", text, *entities);
    }
    return fh_import_typed("a.map", fh_map_with("", text));
}

#define IMPORT(...) import_entities((const char *[]){__VA_ARGS__, NULL})

Test(quake, a_door_slides_by_its_size_less_its_lip_for_whoever_comes_near) {
    const struct {
        const char *pairs;
        double from[3], to[3];
    } cases[] = {{"'lip' '24'", {1, 1.5, -0.5}, {2.5, 1.5, -0.5}},
                 {"'angle' '90'", {1, 1.5, -0.5}, {1, 1.5, -0.5 - 40 / 48.0}},
                 {"'angle' '-1'\n'lip' '48'", {1, 1.5, -0.5}, {1, 3.5, -0.5}},
                 {"'angle' '-2'\n'lip' '48'\n'spawnflags' '1'", {1, -0.5, -0.5}, {1, 1.5, -0.5}}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const fh_cooked *level = IMPORT(entity("func_door", cases[i].pairs, BLOCK))->level;
        const fh_solid *solid = &level->solids[1];
        fh_assert_at(solid->position, cases[i].from[0], cases[i].from[1], cases[i].from[2]);
        fh_assert_at(solid->door->to, cases[i].to[0], cases[i].to[1], cases[i].to[2]);
        cr_assert_float_eq(solid->door->speed, 100 / 48.0, 1e-3);
        cr_assert(solid->door->wait == 3 && level->volumes[0].action.door == 2);
        fh_vec3 half = level->volumes[0].region.half_size;
        cr_assert_float_eq(half.x + half.z, 1.5 + 120 / 48.0, 1e-2);
    }
}

Test(quake, doors_that_touch_open_together_unless_told_not_to) {
    for (int flags = 0; flags <= 4; flags += 4) {
        const fh_cooked *level =
            IMPORT(entity("func_door", "", BLOCK),
                   entity("func_door", fh_test_format("'spawnflags' '%d'", flags),
                          BRUSH("a", 96, 0, 0, 144, 48, 144)),
                   entity("func_door", "", FAR_BLOCK))
                ->level;
        cr_assert_eq(level->solids[1].door->linked_count, flags ? 1 : 2);
        cr_assert_eq(level->solids[3].door->linked_count, 1);
    }
}

Test(quake, a_button_and_a_trigger_open_the_doors_at_the_end_of_their_relays) {
    const fh_imported *map = IMPORT(
        entity("func_door", "'targetname' 'a'\n'wait' '-1'", BLOCK),
        entity("func_door", "'targetname' 'b'", FAR_BLOCK),
        entity("func_button", "'target' 'a'\n'angle' '-2'", BRUSH("a", -48, 0, 0, -24, 24, 28)),
        entity("trigger_relay", "'targetname' 'a'\n'target' 'b'\n'delay' '2'", ""),
        entity("trigger_multiple", "'target' 'b'", BLOCK));
    const fh_solid *solids = map->level->solids;
    cr_assert(solids[1].door->opens == FH_OPENS_TRIGGER && solids[1].door->stays_open);
    cr_assert(solids[1].door->linked_count == 1 && solids[2].door->opens == FH_OPENS_TRIGGER);
    const fh_door *button = solids[3].door;
    cr_assert(button->opens == FH_OPENS_TOUCH && button->linked[0] == 2 && button->linked[1] == 3);
    fh_assert_at(button->to, -0.75, -10 / 48.0, -0.25);
    cr_assert(map->level->volume_count == 1 && map->level->volumes[0].action.door == 3);
    fh_assert_contains(map->said, "no delays");
}

Test(quake, a_door_that_only_a_monster_or_a_shot_would_open_is_touched_instead) {
    const char *const keys[] = {"'targetname' 'a'", "'health' '1'"};
    for (int i = 0; i < FH_COUNT(keys); i++) {
        const fh_imported *map =
            IMPORT(entity("func_door", keys[i], BLOCK), entity("monster_ogre", "'target' 'a'", ""));
        cr_assert_eq(map->level->solids[1].door->opens, FH_OPENS_TOUCH);
        fh_assert_contains(map->said, "touched or used instead");
    }
}

Test(quake, a_lift_starts_at_the_bottom_and_rises_when_stood_on) {
    const fh_solid *lift = &IMPORT(entity("func_plat", "", BLOCK))->level->solids[1];
    fh_assert_at(lift->position, 1, 1.5 - 136 / 48.0, -0.5);
    fh_assert_at(lift->door->to, 1, 1.5, -0.5);
    cr_assert_eq(lift->door->opens, FH_OPENS_STAND);
    const fh_imported *map = IMPORT(entity("func_plat", "'height' '48'", BLOCK));
    cr_assert_float_eq(fh_top_at(map, 1, -0.5), 2, 1e-3);
}

Test(quake, a_train_takes_its_least_corner_round_its_path) {
    const fh_solid *train =
        &IMPORT(entity("func_train", "'target' 'a'\n'speed' '96'", BLOCK),
                entity("path_corner", "'targetname' 'a'\n'target' 'b'\n'origin' '48 0 0'", ""),
                entity("path_corner",
                       "'targetname' 'b'\n'target' 'a'\n'origin' '48 96 48'\n'wait' '2'", ""))
             ->level->solids[1];
    fh_assert_at(train->position, 2, 1.5, -0.5);
    const fh_solid_motion *motion = &train->motion;
    cr_assert(motion->loop && motion->speed == 2 && motion->path_count == 1);
    fh_assert_at(motion->path[0].position, 2, 2.5, -2.5);
    cr_assert(motion->pause == 0 && motion->path[0].pause == 2);
}

Test(quake, what_rotates_does_so_about_its_origin_brush) {
    const fh_solid *fan = &IMPORT(entity("func_rotating", "'speed' '45'\n'spawnflags' '7'", HINGED))
                               ->level->solids[1];
    fh_assert_at(fan->position, 0, 0, 0);
    cr_assert(fan->motion.spin == -45 && fan->motion.axis.x == 1);
    const fh_door *door =
        IMPORT(entity("func_door_rotating", "'distance' '80'", HINGED))->level->solids[1].door;
    fh_assert_at(door->pivot, 0, 0, 0);
    cr_assert(door->angle == 80 && door->axis.y == 1);
}

Test(quake, a_door_on_a_timer_moves_by_itself) {
    const fh_solid *solid =
        &IMPORT(
             entity("func_door", "'targetname' 'a'\n'lip' '48'\n'speed' '48'\n'wait' '1'", BLOCK),
             entity("func_timer", "'target' 'a'\n'wait' '5'", ""))
             ->level->solids[1];
    cr_assert(!solid->door && solid->motion.pause == 2 && solid->motion.path[0].pause == 1);
}

Test(quake, a_push_reaches_the_height_that_it_would_in_quake) {
    const char *thin = BRUSH("trigger", 0, 0, 0, 48, 48, 8);
    fh_vec3 v = IMPORT(entity("trigger_push", "'angle' '-1'\n'speed' '80'", thin))
                    ->level->volumes[0]
                    .action.velocity;
    cr_assert_float_eq(v.y * v.y / 19.6, (8 + 800.0 * 800 / 1600) / 48, 0.01);
    v = IMPORT(entity("trigger_push", "'target' 'a'", thin),
               entity("target_position", "'targetname' 'a'\n'origin' '216 24 244'", ""))
            ->level->volumes[0]
            .action.velocity;
    cr_assert_float_eq(v.y * v.y / 19.6, 5, 0.01);
    cr_assert_float_eq(v.x * v.y / 9.8, 4, 0.01);
}

Test(quake, teleporters_ladders_and_deadly_triggers_act) {
    const fh_imported *map =
        IMPORT(entity("trigger_teleport", "'target' 'a'", BLOCK),
               entity("info_teleport_destination",
                      "'targetname' 'a'\n'origin' '96 0 0'\n'angle' '180'", ""),
               entity("func_ladder", "", BLOCK), entity("trigger_hurt", "'dmg' '1000'", BLOCK),
               entity("trigger_hurt", "", BLOCK),
               entity("func_wall", "",
                      fh_brush_with("e1u1/a 0 0 0 1 1 536870912 0 0", 0, 0, 0, 8, 48, 96)));
    const fh_volume *volumes = map->level->volumes;
    fh_assert_at(volumes[0].action.position, 2, 0, 0);
    cr_assert_float_eq(volumes[0].action.yaw, 90, 0.01);
    const fh_action_kind kinds[] = {FH_ACTION_TELEPORT, FH_ACTION_LADDER, FH_ACTION_RESPAWN,
                                    FH_ACTION_NONE, FH_ACTION_LADDER};
    cr_assert_eq(map->level->volume_count, FH_COUNT(kinds));
    for (int i = 0; i < FH_COUNT(kinds); i++) {
        cr_assert_eq(volumes[i].action.kind, kinds[i]);
    }
    fh_assert_contains(map->said, "there is no health");
}

Test(quake, a_pawn_presses_a_button_passes_its_door_is_teleported_and_rides_a_lift) {
    IMPORT(
        entity("func_button", "'target' 'a'\n'angle' '-2'", BRUSH("a", -24, -168, 0, 24, -144, 8)),
        entity("func_door", "'targetname' 'a'\n'angle' '-1'", BRUSH("a", -240, 0, 0, 240, 8, 96)),
        entity("trigger_teleport", "'target' 'b'", BRUSH("trigger", -48, 96, 0, 48, 144, 96)),
        entity("info_teleport_destination", "'targetname' 'b'\n'origin' '192 -192 8'", ""),
        entity("func_plat", "'height' '96'", BRUSH("a", 96, -240, 96, 240, -96, 104)));
    const char *scenario = fh_test_write(
        "a.json",
        fh_quoted("{'level':'a.map','ticks':200,'pawns':[{'position':[0,0,4.5],'script':["
                  "{'tick':0,'direction':1},{'tick':84,'direction':0},"
                  "{'tick':200,'expect':{'near':[4,2.17,4],'events':{'teleport':1}}}]}]}"));
    fh_outcome outcome = fh_test_run("foothold", "run", scenario);
    fh_assert_status(outcome, 0);
}
