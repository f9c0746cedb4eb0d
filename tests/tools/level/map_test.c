#include "tests/tools/level/editor.h"

#define BLOCK 48, 96, 0, 96, 144, 72

Test(map, every_face_syntax_gives_the_same_block_z_up_at_48_units_a_metre) {
    const char *const brushes[] = {
        BRUSH("wall", BLOCK),
        fh_brush_with("{grate [ 1 0 0 -8 ] [ 0 -1 0 1.5e+01 ] 0 1 1", BLOCK),
        fh_brush_with("e1u1/wall 0 0 0 1 1 0 0 0", BLOCK),
        fh_brush_with("base/wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 0.5 0.5 134217728 4 0", BLOCK),
        fh_brush_with("'my wall' 0 0 0 1 1 // a comment", BLOCK),
        fh_test_format("{\nbrushDef\n%s}\n",
                       fh_brush_with("( ( 0.5 0 0 ) ( 0 0.5 0 ) ) base/wall 0 0 0", BLOCK)),
    };
    for (int i = 0; i < FH_COUNT(brushes); i++) {
        const fh_imported *map =
            fh_import_typed("Ch\xC3\xA2teau 2.MAP", fh_map_with(brushes[i], ""));
        cr_assert_eq(map->level->triangle_count, 24, "syntax %d", i);
        cr_assert_float_eq(fh_top_at(map, 1.5, -2.5), 1.5, 1e-3);
        cr_assert_float_eq(fh_top_at(map, 1.5, 2.5), 0, 1e-3);
        cr_assert(map->level->solids[1].filled);
    }
}

Test(map, a_patch_becomes_a_curved_surface) {
    const char *patch = "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n"
                        "( ( 0 0 48 0 0 ) ( 48 0 144 0 0 ) ( 96 0 48 0 0 ) )\n"
                        "( ( 0 48 48 0 0 ) ( 48 48 144 0 0 ) ( 96 48 48 0 0 ) )\n"
                        "( ( 0 96 48 0 0 ) ( 48 96 144 0 0 ) ( 96 96 48 0 0 ) )\n)\n}\n}\n";
    const fh_imported *map = fh_import_typed("a.map", fh_map_with(patch, ""));
    cr_assert_float_eq(fh_top_at(map, 1, -1), 2, 1e-3);
    cr_assert_float_eq(fh_top_at(map, 0.5, -1), 1.75, 1e-3);
}

Test(map, textures_and_classes_decide_what_is_solid) {
    const struct {
        const char *class, *surface;
        bool blocks, is_drawn, is_wet;
        int volumes;
    } cases[] = {
        {"func_detail", "rock 0 0 0 1 1", true, true},
        {"func_wall", "rock 0 0 0 1 1", true, true},
        {"func_group", "CLIP 0 0 0 1 1", true},
        {"func_group", "common/playerclip 0 0 0 1 1 0 0 0", true},
        {"func_group", "e1u1/clip2 0 0 0 1 1 196608 128 0", true},
        {"func_group", "sky4 0 0 0 1 1", true},
        {"func_group", "*water0 0 0 0 1 1", .is_wet = true},
        {"func_group", "e1u1/blue 0 0 0 1 1 32 0 0", .is_wet = true},
        {"func_group", "*lava1 0 0 0 1 1", .is_wet = true, .volumes = 1},
        {"func_group", "e1u1/bluwter 0 0 0 1 1", .is_wet = true},
        {"func_group", "e2u3/tlava1_3 0 0 0 1 1 0 0 0", .is_wet = true, .volumes = 1},
        {"func_group", "mine/pond 0 0 0 1 1 0 8 0", .is_wet = true},
        {"func_group", "e1u1/water4 0 0 0 1 1 1 0 0", true, true},
        {"func_group", "e1u1/floor 0 0 0 1 1 1 128 0", true},
        {"func_group", "common/nodraw 0 0 0 1 1 0 0 0"},
        {"func_group", "textures/common/nodrawnonsolid 0 0 0 1 1 0 0 0"},
        {"func_group", "common/botclip 0 0 0 1 1 0 0 0"},
        {"func_group", "sfx/hellfog 0 0 0 1 1 0 0 0"},
        {"func_group", "sfx/flame1 0 0 0 1 1 0 0 0", false, true},
        {"func_group", "common/caulk 0 0 0 1 1 0 0 0", true},
        {"func_group", "common/invisible 0 0 0 1 1 0 0 0", true},
        {"func_group", "common/metalclip 0 0 0 1 1 0 0 0", true},
        {"func_group", "common/cushion 0 0 0 1 1 0 0 0", true},
        {"func_group", "nodraw 0 0 0 1 1", true},
        {"func_group", "origin 0 0 0 1 1"},
        {"func_group", "hint 0 0 0 1 1"},
        {"func_group", "trigger 0 0 0 1 1", .volumes = 1},
        {"trigger_once", "rock 0 0 0 1 1", .volumes = 1},
        {"func_illusionary", "rock 0 0 0 1 1", false, true},
        {"func_detail_illusionary", "rock 0 0 0 1 1", false, true},
        {"foothold_visual", "rock 0 0 0 1 1", false, true},
        {"foothold_collision", "rock 0 0 0 1 1", true},
        {"foothold_ignore", "rock 0 0 0 1 1"},
        {"foothold_water", "rock 0 0 0 1 1", .is_wet = true},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *placed = fh_entity_with(fh_test_format("'classname' '%s'", cases[i].class),
                                            fh_brush_with(cases[i].surface, BLOCK));
        const fh_imported *map = fh_import_typed("a.map", fh_map_with("", placed));
        const fh_cooked *level = map->level;
        cr_assert_eq(fh_top_at(map, 1.5, -2.5) > 1, cases[i].blocks, "case %d", i);
        cr_assert_eq(level->solid_count == 2 && level->solids[1].visible, cases[i].is_drawn,
                     "case %d", i);
        cr_assert_eq(fh_world_in_water(map->world, fh_point_at(1.5, 1, -2.5)), cases[i].is_wet,
                     "case %d", i);
        cr_assert_eq(level->volume_count, cases[i].volumes, "case %d", i);
    }
}

Test(map, spawns_stand_on_their_feet_and_unknown_entities_keep_their_keys) {
    const fh_imported *map = fh_import_typed(
        "a.map",
        fh_map_with("",
                    "{\n'classname' 'info_player_start'\n'origin' '48 96 24'\n'angle' '180'\n}\n"
                    "{\n'classname' 'foothold_spawn'\n'origin' '0 0 48'\n'angle' '90'\n}\n"
                    "{\n'classname' 'item_health'\n'origin' '96 0 0'\n'targetname' 'kit'\n"
                    "'note' 'caf\xE9 </b>'\n'_tb_id' '4'\n}\n"));
    const fh_cooked *level = map->level;
    cr_assert_eq(level->spawn_count, 2);
    fh_assert_at(level->spawns[0].position, 1, 0, -2);
    cr_assert_float_eq(level->spawns[0].yaw, 90, 0.01);
    fh_assert_at(level->spawns[1].position, 0, 1, 0);
    cr_assert_float_eq(level->spawns[1].yaw, 0, 0.01);
    cr_assert_eq(level->marker_count, 1);
    cr_assert_str_eq(level->markers[0].label.name, "kit");
    cr_assert(fh_label_has_tag(&level->markers[0].label, "item_health"));
    cr_assert_str_eq(level->markers[0].label.properties, "{\"note\":\"caf\xC3\xA9 </b>\"}");
}

Test(map, platforms_guides_and_volumes_are_authored_as_entities) {
    const char *brush = BRUSH("trigger", 0, 0, 0, 192, 48, 96);
    const char *placed = fh_test_format(
        "%s%s%s%s%s%s",
        fh_entity_with(
            "'classname' 'foothold_platform'\n'targetname' 'lift'\n'rise' '3'\n'speed' '1.5'\n"
            "'mantle' '0'",
            BRUSH("metal", BLOCK)),
        fh_entity_with("'classname' 'foothold_guide'\n'targetname' 'lane'\n'snap_angle' '20'",
                       brush),
        fh_entity_with("'classname' 'foothold_guide'\n'targetname' 'bend'\n'target' 'a'", brush),
        fh_entity_with(
            "'classname' 'foothold_marker'\n'targetname' 'a'\n'target' 'b'\n'origin' '0 0 0'", ""),
        fh_entity_with("'classname' 'foothold_marker'\n'targetname' 'b'\n'origin' '96 48 0'", ""),
        fh_entity_with("'classname' 'foothold_volume'\n'tags' 'ladder wet'\n'rate' '2'", brush));
    const fh_imported *map = fh_import_typed("a.map", fh_map_with("", placed));
    const fh_solid *lift = fh_solid_named(map, "lift");
    fh_assert_at(lift->motion.to, 1.5, 3.75, -2.5);
    cr_assert(lift->motion.speed == 1.5F && !lift->mantle);
    const fh_guide *guides = map->level->guides;
    cr_assert(guides[0].snap_angle == 20 && fabsf(guides[0].arrow.x) > 0.999F);
    cr_assert_eq(guides[1].spline_count, 2);
    fh_assert_at(guides[1].spline[1], 2, 0, -1);
    const fh_label *found = NULL;
    cr_assert_eq(
        fh_world_volumes(map->world, (fh_capsule){fh_point_at(3.9, 1, -0.5)}, "wet", &found, 1), 1);
    cr_assert_str_eq(found->properties, "{\"rate\":\"2\"}");
}

Test(map, a_backslash_escapes_a_quote_unless_it_ends_the_text) {
    const fh_imported *map =
        fh_import_typed("a.map", fh_map_with("", "{\n'classname' 'sign'\n'text' 'say \\'hi\\''\n"
                                                 "'folder' 'c:\\new\\'  // a path\n}\n"));
    const fh_label *label = &map->level->markers[0].label;
    cr_assert_str_eq(fh_label_text(label, "text", ""), "say \"hi\"");
    cr_assert_str_eq(fh_label_text(label, "folder", ""), "c:\\new\\");
}

#define LAYER "'classname' 'func_group'\n'_tb_type' '_tb_layer'\n"
#define GROUP "'classname' 'func_group'\n'_tb_type' '_tb_group'\n"
#define OMITTED "'_tb_layer_omit_from_export' '1'\n"

Test(map, a_layer_that_is_omitted_from_export_stays_out_with_all_its_groups) {
    const char *block = BRUSH("a", BLOCK);
    const char *layers =
        fh_test_format("%s%s%s%s%s%s", fh_entity_with("'classname' 'light'\n'_tb_group' '3'", ""),
                       fh_entity_with(GROUP "'_tb_id' '3'\n'_tb_group' '2'", block),
                       fh_entity_with(GROUP "'_tb_id' '2'\n'_tb_layer' '1'", block),
                       fh_entity_with(LAYER OMITTED "'_tb_id' '1'", block),
                       fh_entity_with(LAYER "'_tb_id' '4'", block),
                       fh_entity_with("'classname' 'info_player_start'\n'_tb_layer' '4'", ""));
    const fh_cooked *level = fh_import_typed("a.map", fh_map_with("", layers))->level;
    cr_assert(level->solid_count == 2 && level->marker_count == 0 && level->spawn_count == 1);
    const char *stray = fh_test_format("%s{\n'classname' 'light'\n}\n", layers);
    level = fh_import_typed("a.map", fh_map_with(OMITTED, stray))->level;
    cr_assert(level->solid_count == 1 && level->marker_count == 0 && level->spawn_count == 1);
    const char *loop = fh_map_with("", fh_entity_with(GROUP "'_tb_id' '2'\n'_tb_group' '2'", ""));
    fh_assert_contains(fh_refusal_of(fh_test_write("a.map", fh_quoted(loop))), "inside itself");
}

static const char *lift_in(const char *name, int lift_group, int marker_group, int height) {
    return fh_test_format("{\n'classname' 'foothold_platform'\n'targetname' '%s'\n'target' "
                          "'top'\n'_tb_group' '%d'\n%s}\n"
                          "{\n'classname' 'foothold_marker'\n'targetname' 'top'\n'origin' '0 0 "
                          "%d'\n'_tb_group' '%d'\n}\n",
                          name, lift_group, BRUSH("a", BLOCK), 48 * height, marker_group);
}

Test(map, a_target_in_the_nearest_group_wins_and_an_ambiguous_one_is_warned_of) {
    const char *groups = "{\n" GROUP "'_tb_id' '1'\n}\n{\n" GROUP "'_tb_id' '2'\n}\n"
                         "{\n" GROUP "'_tb_id' '3'\n'_tb_group' '2'\n}\n";
    const char *two =
        fh_test_format("%s%s%s", lift_in("a", 1, 1, 5), lift_in("b", 3, 2, 7), groups);
    const fh_imported *map = fh_import_typed("a.map", fh_map_with("", two));
    fh_assert_at(fh_solid_named(map, "a")->motion.to, 0, 5, 0);
    fh_assert_at(fh_solid_named(map, "b")->motion.to, 0, 7, 0);
    cr_assert_null(strstr(map->said, "are named"), "%s", map->said);
    map = fh_import_typed("a.map",
                          fh_map_with("", fh_test_format("%s%s", two, lift_in("c", 0, 0, 9))));
    fh_assert_contains(map->said, "3 things are named \"top\"");
}

Test(map, an_origin_brush_is_the_pivot) {
    const char *const origins[] = {"origin 0 0 0 1 1", "e1u1/a 0 0 0 1 1 16777216 0 0"};
    for (int i = 0; i < FH_COUNT(origins); i++) {
        const char *brushes = fh_test_format("%s%s", BRUSH("a", BLOCK),
                                             fh_brush_with(origins[i], -8, 40, 88, 8, 56, 104));
        const fh_imported *map = fh_import_typed(
            "a.map", fh_map_with("", fh_entity_with("'classname' 'foothold_platform'\n'spin' '9'",
                                                    brushes)));
        cr_assert_eq(map->level->solid_count, 2);
        fh_assert_at(map->level->solids[1].position, 0, 2, -1);
    }
}

Test(map, the_importer_knows_every_class_of_the_entity_file) {
    const char *text = fh_test_read(FH_TEST_CHECKOUT "/tools/level/foothold.fgd", NULL);
    int count = 0;
    for (; (text = strstr(text, "= foothold_")); text++, count++) {
        int length = (int)strcspn(text + 2, " ");
        const char *pairs = fh_test_format("'classname' '%.*s'\n'spin' '1'", length, text + 2);
        const char *said =
            fh_import_typed("a.map", fh_map_with("", fh_entity_with(pairs, BRUSH("a", BLOCK))))
                ->said;
        cr_assert_null(strstr(said, "unknown"), "%s", said);
    }
    cr_assert_eq(count, 21);
    const char *typo = fh_entity_with("'classname' 'foothold_giude'", BRUSH("a", BLOCK));
    fh_assert_contains(fh_import_typed("a.map", fh_map_with("", typo))->said,
                       "a.map:13: unknown class \"foothold_giude\"; did you mean");
}

Test(map, a_brush_that_encloses_nothing_is_skipped_with_its_line) {
    const char *inside_out = BRUSH("a", 96, 0, 0, 48, 48, 48);
    const char *open = "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n}\n";
    const fh_imported *map =
        fh_import_typed("a.map", fh_map_with(fh_test_format("%s%s", inside_out, open), ""));
    cr_assert_eq(map->level->solid_count, 1);
    fh_assert_contains(map->said, "a.map:12: skipped a brush");
    fh_assert_contains(map->said, "enclose no space, skipped: 2");
}

Test(map, mistakes_are_refused_with_their_line_and_cause) {
    const char *const cases[][2] = {
        {"", "empty"},
        {"v 0 0 0\n", ":1: expected `{`"},
        {"{\n'classname' 'worldspawn'\n}\n", "no solid geometry"},
        {"{\n'classname' 'worldspawn\n}\n", ":2: this text has no closing quote"},
        {"{\n{\n( 0 0 x ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n}\n}", ":3: expected a number"},
        {"{\n{\n( 0 0 nan ) ( 0 1 0 ) ( 0 0 1 ) a 0 0 0 1 1\n}\n}", ":3: a point is too far out"},
        {fh_map_with("", "{\n'classname' 'light'\n'origin' '1 2'\n}"), ":13: \"origin\" is"},
        {fh_map_with("", fh_entity_with("'classname' 'foothold_platform'\n'target' 'top'",
                                        BRUSH("a", BLOCK))),
         "nothing is named \"top\""},
        {fh_map_with(BRUSH("a", 0, 0, 0, 9000000, 9, 9), ""), ":12: "},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_assert_contains(fh_refusal_of(fh_test_write("a.map", fh_quoted(cases[i][0]))),
                           cases[i][1]);
    }
}

Test(map, it_is_refused_wherever_it_is_cut_short) {
    const char *text = fh_quoted(fh_map_with("", ""));
    for (size_t size = 1; size < strlen(text) - 1; size++) {
        (void)fh_refusal_of(fh_test_write_bytes("a.map", text, size));
    }
}
