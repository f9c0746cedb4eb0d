/* The conventions that every format of model shares. */
#include "tests/tools/level/editor.h"

#define SLAB "{'name':'floor','mesh':0,'scale':[10,0.5,10],'translation':[0,-0.5,0]}"
#define GROUND "o Ground\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf -4 -3 -2 -1\n"

static const fh_imported *import_obj(const char *first, const char *second, const char *third) {
    return fh_import_typed("a.obj", fh_test_format("%s%s%s", first, second, third));
}

static bool is_inside(const fh_imported *model, double x, double y, double z) {
    fh_capsule pebble = {fh_point_at(x, y, z), 0.01F, 0.02F};
    return fh_world_overlaps(model->world, pebble, FH_ALL_LAYERS);
}

Test(objects, a_closed_mesh_is_filled_and_a_room_is_not) {
    const char *block = fh_obj_box(0, 0, 0, 4, 4, 4);
    const char *inward = fh_obj_box(4, 0, 0, 0, 4, 4);
    const char *cavity = fh_obj_box(3.5, 0.5, 0.5, 0.5, 3.5, 3.5);
    cr_assert(is_inside(import_obj(GROUND "o A\n", block, ""), 2, 2, 2));
    cr_assert(is_inside(import_obj(GROUND "o A\n", block, fh_obj_box(1, 1, 1, 5, 5, 5)), 2, 2, 2));
    cr_assert(
        is_inside(import_obj(GROUND "o A\n", fh_obj_box(1, 0, 0, 0, 1, 1), ""), 0.5, 0.5, 0.5));
    cr_assert_not(is_inside(import_obj(GROUND "o A\n", inward, ""), 2, 2, 2));
    cr_assert_not(is_inside(import_obj(GROUND "o A-hollow\n", block, ""), 2, 2, 2));
    cr_assert_not(is_inside(import_obj(GROUND "o A\n", block, "f -1 -2 -3\n"), 2, 2, 2));
    const fh_imported *house = import_obj(GROUND "o A\n", block, cavity);
    cr_assert(is_inside(house, 0.25, 2, 2) && !is_inside(house, 2, 2, 2));
    /* Filled, the part that is inside out could be walked through. */
    const fh_imported *mixed = import_obj(GROUND "o A\n", block, fh_obj_box(7, 0, 0, 6, 1, 1));
    cr_assert_not(fh_solid_named(mixed, "A")->filled);
    const fh_imported *sky = import_obj(GROUND "o Sky\n", fh_obj_box(-20, -1, -20, 20, 20, 20), "");
    cr_assert_not(is_inside(sky, 2, 2, 2));
    fh_assert_contains(sky->said, "kept as rooms: 1");
}

Test(objects, a_closed_mesh_of_two_colours_is_filled_and_keeps_them) {
    fh_test_write("a.mtl", "newmtl red\nKd 1 0 0\n");
    const char *block = fh_obj_box(0, 0, 0, 4, 4, 4);
    const char *last = strrchr(block, 'f');
    const fh_imported *model =
        fh_import_typed("a.obj", fh_test_format("mtllib a.mtl\no A\n%.*susemtl red\n%s",
                                                (int)(last - block), block, last));
    cr_assert(is_inside(model, 2, 2, 2));
    const fh_solid *solids = model->level->solids;
    cr_assert(solids[1].visible && solids[1].color == 0xFF0000 && !solids[2].visible);
}

Test(objects, a_spawn_in_a_filled_mesh_is_warned_of_unless_that_is_furnished) {
    const char *nodes = SLAB ",{'name':'Hall','mesh':0,'scale':[3,3,3],'translation':[0,3,0]},"
                             "{'name':'Spawn','translation':[2,0,2]},"
                             "{'name':'Table','mesh':0,'translation':[0,1,0]}";
    const fh_imported *model = fh_import_typed("a.gltf", fh_gltf_with("0,1,2", nodes));
    fh_assert_contains(model->said, "the spawn \"Spawn\" is inside it");
    model = fh_import_typed("a.gltf", fh_gltf_with("0,1,2,3", nodes));
    cr_assert(!fh_solid_named(model, "Hall")->filled && fh_solid_named(model, "Table")->filled);
}

Test(objects, the_names_of_godot_and_unreal_decide_what_blocks_and_what_is_drawn) {
    const struct {
        const char *name;
        double top; /* between two posts, which only their hull spans */
        int drawn, blocking;
    } cases[] = {
        {"A-col", 0, 1, 1},
        {"A_colonly", 0, 0, 1},
        {"A-convcol.001", 2, 1, 1},
        {"A$convcolonly", 2, 0, 1},
        {"A-navmesh"},
        {"A-occonly"},
        {"A-occ", 0, 1, 1},
        {"A_noimp"},
        {"UCX_A_00", 2, 0, 1},
        {"UBX_A", 2, 0, 1},
        {"A_LOD0", 0, 1, 1},
        {"A_LOD1"},
        {"A_lod10.003"},
        {"A_LODGE", 0, 1, 1},
    };
    const char *posts =
        fh_test_format("%s%s", fh_obj_box(0, 0, 0, 1, 1, 1), fh_obj_box(4, 0, 0, 5, 3, 1));
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const fh_imported *model =
            import_obj(fh_test_format(GROUND "o %s\n", cases[i].name), posts, "");
        int drawn = 0;
        int blocking = 0;
        for (int k = 1; k < model->level->solid_count; k++) {
            drawn += model->level->solids[k].visible;
            blocking += model->level->solids[k].layers != 0;
        }
        cr_assert(drawn == cases[i].drawn && blocking == cases[i].blocking, "%s", cases[i].name);
        cr_assert_float_eq(fh_top_at(model, 2, 0.5), cases[i].top, 1e-3, "%s", cases[i].name);
    }
}

Test(objects, a_collision_mesh_takes_the_place_of_its_namesake_and_moves_with_it) {
    const char *nodes =
        SLAB ",{'name':'Tree_01_LOD0','mesh':0,'scale':[3,3,3]},"
             "{'name':'UCX_Tree_01_02','mesh':0},"
             "{'name':'Lift-platform','mesh':0,'translation':[8,0,0],'extras':{'rise':2}},"
             "{'name':'UBX_Lift','mesh':0,'translation':[8,1,0]}";
    const fh_imported *model = fh_import_typed("a.gltf", fh_gltf_with("0,1,2,3,4", nodes));
    cr_assert_float_eq(fh_top_at(model, 0, 0), 1, 1e-3);
    cr_assert_float_eq(fh_top_at(model, 2, 2), 0, 1e-3);
    const fh_solid *last = &model->level->solids[model->level->solid_count - 1];
    cr_assert(!last->visible && last->motion.speed > 0);
}

Test(objects, a_hull_holds_a_round_mesh) {
    const char *text = GROUND "o Ball-convcolonly\n";
    for (int i = 0; i < 300; i++) {
        fh_vec3 at =
            fh_turn(fh_vec(fh_sin(0.6F * (float)i), fh_cos(0.6F * (float)i), 0), 137.5F * (float)i);
        text = fh_test_format("%sv %f %f %f\n%s", text, at.x, at.y + 1, at.z,
                              i % 3 == 2 ? "f -1 -2 -3\n" : "");
    }
    const fh_imported *model = fh_import_typed("a.obj", text);
    for (int i = 0; i < 100; i++) {
        fh_vec3 at =
            fh_turn(fh_vec(fh_sin(1.8F * (float)i), fh_cos(1.8F * (float)i), 0), 50 * (float)i);
        cr_assert(is_inside(model, 0.93 * at.x, 1 + 0.93 * at.y, 0.93 * at.z));
        cr_assert(at.y < -0.9F || !is_inside(model, 1.05 * at.x, 1 + 1.05 * at.y, 1.05 * at.z));
    }
}

Test(objects, a_near_miss_is_warned_of_and_an_everyday_name_is_not) {
    const char *const cases[][2] = {
        {"'name':'Spawn_Blue'", "\"-spawn\""},
        {"'name':'PlayerStart'", "\"-spawn\""},
        {"'name':'SpawnPoint.002'", "\"-spawn\""},
        {"'name':'Lift-platfrom.001','mesh':0", "did you mean \"platform\""},
        {"'name':'Lift','mesh':0,'extras':{'rise':2}", "\"-platform\""},
        {"'name':'Stairs_guide','mesh':0", "\"-guide\""},
        {"'name':'Water_Lake','mesh':0", "\"-water\""},
        {"'name':'Spawn_Blue-marker'"},
        {"'name':'Wood_Platform','mesh':0"},
        {"'name':'Spawner','mesh':0"},
        {"'name':'Wall-outer','mesh':0"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *nodes = fh_test_format(SLAB ",{%s}", cases[i][0]);
        const char *said = fh_import_typed("a.gltf", fh_gltf_with("0,1", nodes))->said;
        if (cases[i][1]) {
            fh_assert_contains(said, cases[i][1]);
        } else {
            cr_assert_null(strstr(said, "a.gltf"), "%s", said);
        }
    }
}

Test(objects, a_door_without_its_suffix_is_counted_as_scenery) {
    const fh_imported *model = import_obj(GROUND "o Door.001\n", fh_obj_box(0, 0, 0, 1, 2, 1), "");
    fh_assert_contains(model->said, "kept as scenery: 1");
    cr_assert_null(fh_solid_named(model, "Door.001")->door);
}

Test(objects, a_curve_named_as_a_guide_becomes_a_spline_in_whatever_order_its_edges_come) {
    const fh_imported *model =
        import_obj(GROUND "o Way-guide\n", "v 0 0 0\nv 0 0 -6\nv 6 0 -6\nv 6 0 0\n",
                   "l -2 -3\nl -1 -2\nl -4 -3\n");
    const fh_guide *guide = &model->level->guides[0];
    cr_assert(model->level->guide_count == 1 && guide->spline_count == 25);
    cr_assert_eq(guide->spline[0].x + guide->spline[24].x, fh_point_at(6, 0, 0).x);
    fh_assert_at(guide->spline[12], 3, 0, -6);
    cr_assert_eq(guide->region_count, 24);
    model = import_obj(GROUND "o Way-guide\n", "v 0 0 0\nv 0 0 -6\nv 6 0 -6\n", "l -1 -2 -3 -1\n");
    guide = &model->level->guides[0];
    cr_assert_arr_eq(&guide->spline[0], &guide->spline[guide->spline_count - 1], sizeof(fh_point));
    model = import_obj(GROUND "o Way-guide\n", "", "l 1 2\nl 1 3\nl 1 4\n");
    fh_assert_contains(model->said, "no curve that runs in one line");
}

Test(objects, a_curve_whose_points_were_lost_is_warned_of) {
    const char *nodes = SLAB ",{'name':'A-guide'},{'name':'B-guide','translation':[5,0,0]}";
    for (int i = 0; i < 2; i++) {
        const fh_imported *model =
            fh_import_typed("a.gltf", fh_gltf_with(i ? "0,2" : "0,1", nodes));
        fh_assert_contains(model->said, "Loose Edges");
        cr_assert_eq(model->level->guide_count, i);
    }
}

Test(objects, a_copied_lift_goes_to_the_copy_of_its_target) {
    const char *nodes =
        SLAB ",{'name':'Top','translation':[0,5,0]},{'name':'Shaft.001','children':[3,4]},"
             "{'name':'Lift-platform.001','mesh':0,'extras':{'target':'Top'}},"
             "{'name':'Top.001','translation':[0,7,0]}";
    const fh_imported *model = fh_import_typed("a.gltf", fh_gltf_with("0,1,2", nodes));
    fh_assert_at(fh_solid_named(model, "Lift.001")->motion.to, 0, 7, 0);
}
