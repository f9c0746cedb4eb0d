/* Doors, platforms, actions, bodies and joints, as the two editors author them. */
#include "tests/tools/level/editor.h"

#define SLAB "{'name':'floor','mesh':0,'scale':[10,0.5,10],'translation':[0,-0.5,0]}"
/* From [1, 0, -3] to [2, 1.5, -2]. */
#define BLOCK BRUSH("a", 48, 96, 0, 96, 144, 72)
/* About Y, so that the node's own X points north. */
#define QUARTER_TURN "'rotation':[0,0.70710678,0,0.70710678]"

#define assert_vector(v, east, up, south)                                                          \
    cr_assert(fh_length(fh_sub(v, fh_vec(east, up, south))) < 0.002F, "it is [%f, %f, %f]", (v).x, \
              (v).y, (v).z)

/* `nodes` are numbered from 1, and the first `roots` of them have no parent. */
static const char *scene_with(int roots, const char *nodes) {
    const char *list = "0";
    for (int i = 1; i <= roots; i++) {
        list = fh_test_format("%s,%d", list, i);
    }
    return fh_test_write("a.gltf",
                         fh_quoted(fh_gltf_with(list, fh_test_format(SLAB ",%s", nodes))));
}

static const fh_imported *import_scene(int roots, const char *nodes) {
    return fh_import_path(scene_with(roots, nodes));
}

/* A block with `pairs`, and then `others`. */
static const fh_imported *import_block(const char *pairs, const char *others) {
    return fh_import_typed(
        "a.map", fh_map_with("", fh_test_format("%s%s", fh_entity_with(pairs, BLOCK), others)));
}

static const char *marker(const char *name, const char *origin, const char *pairs) {
    return fh_test_format(
        "{\n'classname' 'foothold_marker'\n'targetname' '%s'\n'origin' '%s'\n%s}\n", name, origin,
        pairs);
}

Test(doors, with_no_keys_one_rises_by_its_height_when_touched) {
    const fh_door *door =
        fh_solid_named(import_scene(1, "{'name':'Gate-door','mesh':0,'translation':[3,1,0]}"),
                       "Gate")
            ->door;
    cr_assert(door->opens == FH_OPENS_TOUCH && door->wait == 3 && !door->stays_open);
    fh_assert_at(door->to, 3, 3, 0);
    door = import_block("'classname' 'foothold_door'", "")->level->solids[1].door;
    cr_assert_eq(door->opens, FH_OPENS_TOUCH);
    fh_assert_at(door->to, 1.5, 2.25, -2.5);
}

Test(doors, one_slides_along_the_axes_that_its_editor_shows) {
    const fh_imported *model =
        import_scene(1, "{'name':'A-door','mesh':0," QUARTER_TURN ",'extras':{'move':[2,0,1],"
                        "'opens':'use','wait':-1,'speed':5,'key':'gold'}}");
    const fh_solid *solid = fh_solid_named(model, "A");
    fh_assert_at(solid->door->to, 0, 1, -2);
    cr_assert(solid->door->opens == FH_OPENS_USE && solid->door->stays_open);
    cr_assert_eq(solid->door->speed, 5);
    cr_assert_str_eq(solid->label.properties, "{\"key\":\"gold\"}");
    const fh_imported *map =
        import_block("'classname' 'foothold_door'\n'move' '0 2 0'\n'opens' 'stand'", "");
    fh_assert_at(map->level->solids[1].door->to, 1.5, 0.75, -4.5);
    cr_assert_eq(map->level->solids[1].door->opens, FH_OPENS_STAND);
}

Test(doors, one_turns_about_its_origin_or_a_marker_and_a_mirrored_copy_turns_the_other_way) {
    const fh_imported *model =
        import_scene(2, "{'name':'L-door','mesh':0,'translation':[3,1,0],'extras':{'turn':90}},"
                        "{'name':'R-door','mesh':0,'scale':[-1,1,1],'extras':{'turn':90}}");
    const fh_door *left = fh_solid_named(model, "L")->door;
    fh_assert_at(left->pivot, 3, 1, 0);
    cr_assert(left->angle == 90 && left->axis.y == 1);
    cr_assert_eq(fh_solid_named(model, "R")->door->axis.y, -1);
    const fh_door *hatch =
        import_block("'classname' 'foothold_door'\n'turn' '-80'\n'axis' 'y'\n'pivot' 'p'",
                     marker("p", "48 96 0", ""))
            ->level->solids[1]
            .door;
    fh_assert_at(hatch->pivot, 1, 0, -2);
    assert_vector(hatch->axis, 0, 0, -1);
}

Test(doors, a_copied_button_opens_only_the_copy_of_its_door_which_nothing_else_opens) {
    const fh_imported *model = import_scene(
        2, "{'name':'Room','children':[3,4]},{'name':'Room.001','children':[5,6]},"
           "{'name':'Gate-door','mesh':0},{'name':'B-button','mesh':0,'extras':{'target':'Gate'}},"
           "{'name':'Gate-door','mesh':0},{'name':'B-button','mesh':0,'extras':{'target':'Gate'}}");
    for (int gate = 2; gate <= 4; gate += 2) {
        const fh_door *button = model->level->solids[gate].door;
        cr_assert(button->opens == FH_OPENS_TOUCH && button->linked_count == 2);
        cr_assert_eq(button->linked[0], gate);
        cr_assert_eq(model->level->solids[gate - 1].door->opens, FH_OPENS_TRIGGER);
    }
}

Test(platforms, one_follows_a_chain_of_markers_and_loops_if_that_closes) {
    for (int loops = 0; loops < 2; loops++) {
        const char *chain =
            fh_test_format("%s%s", marker("a", "0 0 96", "'target' 'b'\n'pause' '4'\n"),
                           marker("b", "96 0 96", loops ? "'target' 'a'\n" : ""));
        const fh_solid_motion *motion =
            &import_block("'classname' 'foothold_platform'\n'target' 'a'", chain)
                 ->level->solids[1]
                 .motion;
        cr_assert(motion->path_count == 2 && motion->loop == loops);
        fh_assert_at(motion->path[0].position, 0, 2, 0);
        fh_assert_at(motion->path[1].position, 2, 2, 0);
        cr_assert(motion->path[0].pause == 4 && motion->path[1].pause == 1 && motion->pause == 1);
    }
}

Test(platforms, one_follows_a_curve_from_the_end_that_it_stands_at) {
    const char *scene = fh_test_format(
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0,1]}],'nodes':[{'name':'Rail','mesh':1},"
        "{'name':'Cart-platform','mesh':0,'translation':[4,2,0],'extras':{'target':'Rail'}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]},"
        "{'primitives':[{'attributes':{'POSITION':0},'mode':3}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],'buffers':[{'uri':'a.bin','byteLength':36}]"
        "}");
    fh_test_write_bytes("a.bin", (float[]){0, 0, 0, 4, 0, 0, 4, 2, 0}, 36);
    const fh_solid_motion *motion =
        &fh_solid_named(fh_import_typed("a.gltf", scene), "Cart")->motion;
    cr_assert(motion->path_count == 2 && motion->path[0].pause == 0);
    fh_assert_at(motion->path[0].position, 4, 0, 0);
    fh_assert_at(motion->path[1].position, 0, 0, 0);
}

Test(platforms, one_swings_or_spins_about_any_pivot_and_axis) {
    const fh_imported *model = import_scene(
        3, "{'name':'Axe-platform','mesh':0," QUARTER_TURN ",'extras':{'swing':60,'period':2,"
           "'axis':'x','pivot':'Hook'}},{'name':'Hook','translation':[0,5,0]},"
           "{'name':'Mill-platform','mesh':0,'extras':{'spin':30,'axis':[0,1,1]}}");
    const fh_solid_motion *axe = &fh_solid_named(model, "Axe")->motion;
    cr_assert(axe->swing == 60 && axe->period == 2 && axe->has_pivot);
    fh_assert_at(axe->pivot, 0, 5, 0);
    assert_vector(axe->axis, 0, 0, -1);
    assert_vector(fh_solid_named(model, "Mill")->motion.axis, 0, 0.7071F, -0.7071F);
}

Test(actions, each_has_a_class_and_a_word_and_only_some_meshes_stay_solid) {
    const struct {
        const char *word, *target;
        fh_action_kind kind;
        bool stays_solid;
    } cases[] = {{"ladder", "", FH_ACTION_LADDER, true},
                 {"jumppad", "", FH_ACTION_LAUNCH, true},
                 {"teleport", "There", FH_ACTION_TELEPORT, true},
                 {"deadly", "", FH_ACTION_RESPAWN, true},
                 {"trigger", "Gate", FH_ACTION_OPEN},
                 {"checkpoint", "There", FH_ACTION_CHECKPOINT}};
    const char *others =
        fh_test_format("%s%s", marker("There", "48 0 0", ""),
                       fh_entity_with("'classname' 'foothold_door'\n'targetname' 'Gate'", BLOCK));
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *pairs = fh_test_format("'classname' 'foothold_%s'\n'target' '%s'",
                                           cases[i].word, cases[i].target);
        const fh_cooked *level = import_block(pairs, others)->level;
        cr_assert(level->volume_count == 1 && level->solid_count == 2, "%s", cases[i].word);
        cr_assert_eq(level->volumes[0].action.kind, cases[i].kind);
        cr_assert_str_eq(level->volumes[0].action.target, cases[i].target);
        static const char *const also[] = {"", "volume", "solid"};
        for (int k = 0; k < FH_COUNT(also); k++) {
            const char *nodes =
                fh_test_format("{'name':'A-%s','mesh':0,'extras':{'target':'%s','foothold':'%s'}},"
                               "{'name':'There'},{'name':'Gate-door','mesh':0}",
                               cases[i].word, cases[i].target, also[k]);
            level = import_scene(3, nodes)->level;
            bool is_solid = k == 0 ? cases[i].stays_solid : k == 2;
            cr_assert_eq(level->solid_count, 2 + is_solid, "%s %s", cases[i].word, also[k]);
            cr_assert_eq(level->volumes[0].region.half_size.y > 1, is_solid);
            cr_assert_eq(level->volumes[0].action.kind, cases[i].kind);
            cr_assert_str_eq(level->volumes[0].action.target, cases[i].target);
        }
    }
}

Test(actions, a_jump_pad_throws_along_its_velocity_or_onto_its_target) {
    const fh_imported *model =
        import_scene(1, "{'name':'A-jumppad'," QUARTER_TURN ",'extras':{'velocity':[3,0,8]}}");
    assert_vector(model->level->volumes[0].action.velocity, 0, 8, -3);
    fh_vec3 v = import_block("'classname' 'foothold_jumppad'\n'target' 'a'\n'clearance' '1'",
                             marker("a", "552 120 144", ""))
                    ->level->volumes[0]
                    .action.velocity;
    float time = 10 / v.x;
    cr_assert_float_eq(v.y * time - 4.9F * time * time, 3, 0.01);
    cr_assert_float_eq(v.y * v.y / 19.6F, 4, 0.01);
}

Test(actions, a_teleporter_to_a_spawn_gets_a_marker_there) {
    const fh_imported *model =
        import_scene(2, "{'name':'A-teleport','extras':{'target':'Spawn'}},"
                        "{'name':'Spawn','translation':[5,0,5]," QUARTER_TURN "}");
    fh_assert_at(model->level->volumes[0].action.position, 5, 0, 5);
    cr_assert_float_eq(model->level->volumes[0].action.yaw, 90, 0.01);
}

Test(bodies, one_is_the_box_or_capsule_that_holds_its_mesh_however_that_is_turned) {
    const fh_imported *model = import_scene(
        2, "{'name':'Plank-rigid','mesh':1,'scale':[3,0.1,0.5],'translation':[0,2,0],"
           "'rotation':[0,0,0.258819,0.965926],'extras':{'mass':40,'friction':0.2,"
           "'restitution':0.5,'fallen':'remove','velocity':[0,1,0],'prize':1}},"
           "{'name':'Log-rigid','mesh':0,'scale':[2,0.25,0.25],'extras':{'shape':'capsule'}}");
    const fh_body_form *plank = &model->level->bodies[0];
    cr_assert(model->level->solid_count == 1 && plank->shape == FH_SHAPE_BOX);
    assert_vector(plank->half_size, 3, 0.1F, 0.5F);
    assert_vector(fh_rotate(fh_unpack_rotation(plank->pose.rotation), fh_vec(1, 0, 0)), 0.866F,
                  0.5F, 0);
    assert_vector(plank->velocity, 0, 0, -1);
    cr_assert(plank->mass == 40 && plank->friction == 0.2F && plank->restitution == 0.5F);
    cr_assert(!plank->respawns && plank->color == 0xFF8000);
    cr_assert_str_eq(plank->label.properties, "{\"prize\":1}");
    const fh_body_form *log = &model->level->bodies[1];
    cr_assert(log->shape == FH_SHAPE_CAPSULE && log->radius == 0.25F && log->half_size.y == 1.75F);
    cr_assert_gt(fabsf(fh_rotate(fh_unpack_rotation(log->pose.rotation), fh_vec(0, 1, 0)).x),
                 0.999F);
}

Test(bodies, a_round_mesh_is_a_sphere) {
    const fh_imported *model = fh_import_typed(
        "a.obj", fh_test_format("o Ground\n%so Ball-rigid\nv 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\n"
                                "v 0 0 1\nv 0 0 -1\nv 0.7 0 0.7\nv -0.7 0 0.7\nv 0.7 0 -0.7\n"
                                "v -0.7 0 -0.7\nf 9 11 13\nf 10 12 14\nf 15 16 11\nf 17 18 12\n",
                                fh_obj_box(-5, -3, -5, 5, -2, 5)));
    cr_assert_eq(model->level->bodies[0].shape, FH_SHAPE_SPHERE);
    cr_assert_float_eq(model->level->bodies[0].radius, 1, 0.02);
}

Test(bodies, a_vehicle_faces_as_a_spawn_would) {
    const fh_body_form *car =
        import_scene(1, "{'name':'Car-rigid','mesh':0,'scale':[0.9,0.3,2]," QUARTER_TURN
                        ",'extras':{'drive':'car'}}")
            ->level->bodies;
    cr_assert(strcmp(car->drive, "car") == 0 && car->mass == 1000);
    assert_vector(car->half_size, 0.9F, 0.3F, 2);
    assert_vector(fh_rotate(fh_unpack_rotation(car->pose.rotation), fh_vec(0, 0, -1)), -1, 0, 0);
    const fh_body_form *drone =
        import_block("'classname' 'foothold_body'\n'drive' 'drone'\n'angle' '0'", "")
            ->level->bodies;
    assert_vector(fh_rotate(fh_unpack_rotation(drone->pose.rotation), fh_vec(0, 0, -1)), 1, 0, 0);
}

Test(bodies, a_joint_holds_the_body_that_it_names_or_is_a_child_of) {
    const fh_cooked *level =
        import_scene(3, "{'name':'A-rigid','mesh':0,'children':[4]},{'name':'A-rigid','mesh':0,"
                        "'translation':[5,0,0],'children':[5]},{'name':'Weight-rigid','mesh':0},"
                        "{'name':'J-hinge','extras':{'axis':'y','limits':[-15,20]}},"
                        "{'name':'K-balljoint','translation':[0,1,0],'extras':{'to':'Weight'}}")
            ->level;
    const fh_joint_form *hinge = &level->joints[0];
    cr_assert(hinge->kind == FH_JOINT_HINGE && hinge->bodies[0] == 1 && hinge->bodies[1] == 0);
    cr_assert(hinge->has_limits && hinge->limits[0] == -15 && hinge->limits[1] == 20);
    assert_vector(hinge->axis, 0, 0, -1);
    const fh_joint_form *ball = &level->joints[1];
    cr_assert(ball->kind == FH_JOINT_BALL && ball->bodies[0] == 2 && ball->bodies[1] == 3);
    fh_assert_at(ball->position, 5, 1, 0);
    level = import_block("'classname' 'foothold_body'\n'targetname' 'b'",
                         "{\n'classname' 'foothold_hinge'\n'origin' '48 0 96'\n'body' 'b'\n}\n")
                ->level;
    fh_assert_at(level->joints[0].position, 1, 2, 0);
    assert_vector(level->joints[0].axis, 0, 1, 0);
}

Test(mechanisms, a_mistake_is_refused_at_its_object) {
    const char *const cases[][2] = {
        {"'name':'A-door','extras':{'opens':'push'}", "must be one of touch, use"},
        {"'name':'A-door','extras':{'turn':9,'rise':1}", "move or turn"},
        {"'name':'A-door-deadly'", "only a still solid or a volume"},
        {"'name':'A-button','extras':{'target':'floor'}", "\"floor\" is not a door"},
        {"'name':'A-platform','extras':{'spin':1,'axis':'up'}", "must be x, y, z or a direction"},
        {"'name':'A-platform','extras':{'spin':1,'swing':1}", "spin or swing"},
        {"'name':'A-teleport','extras':{'target':'flor'}", "did you mean \"floor\""},
        {"'name':'A-rigid','extras':{'mass':0}", "mass"},
        {"'name':'A-hinge','extras':{'body':'floor'}", "not a rigid body"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *said =
            fh_refusal_of(scene_with(1, fh_test_format("{'mesh':0,%s}", cases[i][0])));
        fh_assert_contains(said, "node \"A-");
        fh_assert_contains(said, cases[i][1]);
    }
}

Test(mechanisms, what_would_do_nothing_is_warned_of) {
    const char *const cases[][2] = {{"button", "opens nothing"},
                                    {"teleport", "names a marker"},
                                    {"trigger", "names a door"},
                                    {"platform", "stays still"},
                                    {"hinge", "joins nothing"}};
    for (int i = 0; i < FH_COUNT(cases); i++) {
        const char *said =
            import_scene(1, fh_test_format("{'name':'A-%s','mesh':0}", cases[i][0]))->said;
        fh_assert_contains(said, cases[i][1]);
    }
}
