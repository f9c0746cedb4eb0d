#include "tests/tools/level/editor.h"

#include <stdio.h>
#include <stdlib.h>

#define SQUARE "v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\n"
#define SLAB "{'name':'floor','mesh':0,'scale':[10,0.5,10],'translation':[0,-0.5,0]}"

static double area_of(const fh_cooked *level) {
    double area = 0;
    for (int i = 0; i < level->triangle_count; i++) {
        const fh_point *p = level->triangles[i].corners;
        area += fh_length(fh_cross(fh_between(p[0], p[1]), fh_between(p[0], p[2]))) / 2;
    }
    return area;
}

Test(obj, ordinary_untidiness_changes_nothing) {
    const char *const texts[] = {
        SQUARE "f 1 2 3 4",
        "\xEF\xBB\xBFv 0 0 0\r\nv 4 0 0\r\nv 4 0 4\r\nv 0 0 4\r\nf 1 2 3 4\r\n",
        "mtllib absent.mtl\nusemtl gone\n" SQUARE
        "vt 0 0\nvn 0 1 0\ns off\nf 1/1/1 2/1/1 3//1 4/1\n",
        "  v\t0 0 0 1\nv 4. 0 0 1 0 0 # red\nv +4e0 0 4\nv .0 0 4\n\nf -4 -3 \\\n -2 -1\n",
        SQUARE "f 1 2 3 4\nf 1 1 2\nf 1 2 2 1\nl 1 3\np 1\n",
        SQUARE "o one\nf 1 2 3\ng two\nf 1 3 4\n",
    };
    for (int i = 0; i < FH_COUNT(texts); i++) {
        const fh_cooked *level = fh_import_typed("Pi\xC3\xA8\x63\x65 n 1.OBJ", texts[i])->level;
        cr_assert_eq(level->triangle_count, 2, "text %d", i);
        cr_assert_float_eq(area_of(level), 16, 1e-3, "text %d", i);
    }
}

Test(obj, a_concave_face_leaves_its_notch_open_from_whichever_corner_it_starts) {
    const char *corners =
        "v 0 0 0\nv 6 0 0\nv 6 0 6\nv 4 0 6\nv 4 0 2\nv 2 0 2\nv 2 0 6\nv 0 0 6\n";
    for (int start = 0; start < 16; start++) {
        const char *text = fh_test_format("%sf", corners);
        for (int i = 0; i < 8; i++) {
            text = fh_test_format("%s %d", text, (start < 8 ? start + i : start - i) % 8 + 1);
        }
        const fh_imported *model = fh_import_typed("u.obj", text);
        cr_assert_float_eq(area_of(model->level), 28, 1e-3);
        cr_assert_eq(model->level->solids[0].color, fh_solid_defaults(FH_SHAPE_MESH).color);
        cr_assert(isnan(fh_top_at(model, 3, 4)));
    }
}

Test(obj, colours_and_marked_names_carry_over) {
    fh_test_write("my paint.mtl", "newmtl red\nKd 1 0.2 0\n");
    const fh_imported *model =
        fh_import_typed("a.obj", "mtllib my paint.mtl\n" SQUARE "o Floor\nusemtl red\nf 1 2 3 4\n"
                                 "o Pond-water\nf 1 2 3\no Notes-ignore\nf 1 3 4\n");
    cr_assert_eq(model->level->solid_count, 1);
    cr_assert_eq(fh_solid_named(model, "Floor")->color, 0xFF3300);
    cr_assert(fh_world_in_water(model->world, fh_point_at(3, -1, 1)));
}

Test(obj, an_object_has_one_solid_for_each_colour_and_its_mark_covers_its_groups) {
    fh_test_write("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\r\nKd 0.2\r\nnewmtl c\nKd 1 0 0\n");
    const fh_cooked *level =
        fh_import_typed("a.obj",
                        "mtllib renamed.mtl\n" SQUARE
                        "o Big floor\nusemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\nusemtl c\nf 2 3 4\n"
                        "o Bush-visual\ng leaves\nf 1 2 3\no Notes-ignore\ng page\nf 1 2 3\n")
            ->level;
    cr_assert_eq(level->solid_count, 3);
    cr_assert_str_eq(level->solids[0].label.name, "Big floor");
    cr_assert(level->solids[0].color == 0x333333 && level->solids[1].triangle_count == 2);
    cr_assert_eq(level->solids[2].layers, 0);
}

Test(obj, mistakes_are_refused_with_their_line_and_cause) {
    const char *const cases[][2] = {
        {"", "no faces"},
        {"<html>404</html>", "no faces"},
        {SQUARE "v 1 2", ":5: a vertex needs three"},
        {SQUARE "v 1,5 2 3\nf 1 2 3", ":5: a vertex needs three"},
        {SQUARE "v nan 2 3\nf 1 2 3", ":5: a vertex needs three"},
        {SQUARE "f 1 2 3\nf 1 2", ":6: the file ends inside a face"},
        {SQUARE "f 1 2 5\n", ":5: a face names vertex 5, but there are 4"},
        {SQUARE "f 0 1 2\n", ":5: a face's corner"},
        {SQUARE "v 1e9 0 0\nf 1 3 5\n", "100000"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_assert_contains(fh_refusal_of(fh_test_write("a.obj", cases[i][0])), cases[i][1]);
    }
    fh_assert_contains(fh_refusal_of(fh_test_write_bytes("a.obj", "v\0\0", 3)), "not text");
    fh_assert_contains(fh_refusal_of(fh_test_write("a.3ds", "")), "only .obj");
    fh_assert_contains(fh_refusal_of(fh_test_write("a.blend", "BLENDER")), "Export > glTF");
    fh_assert_contains(fh_refusal_of(fh_test_path("absent.obj")), "No such file");
}

Test(obj, more_triangles_than_the_limit_are_refused_before_any_is_made) {
    enum { FACES = 1001, CORNERS = 4000 };
    char *text = fh_test_keep(calloc(FACES, 2 * CORNERS + 16));
    char *end = stpcpy(text, "v 0 0 0\n");
    for (int face = 0; face < FACES; face++) {
        *end++ = 'f';
        for (int i = 0; i < CORNERS; i++) {
            *end++ = ' ';
            *end++ = '1';
        }
        *end++ = '\n';
    }
    fh_assert_contains(fh_refusal_of(fh_test_write("a.obj", text)), "limit of 4000000 triangles");
}

Test(gltf, transforms_nest_and_every_instance_counts_in_text_and_binary) {
    const char *nodes =
        SLAB ",{'name':'arm','translation':[4,0,0],'rotation':[0,0.70710678,0,0.70710678],"
             "'scale':[2,2,2],'children':[2,3]},"
             "{'name':'near','mesh':1,'translation':[1,0.5,0],'scale':[0.25,0.5,-0.25]},"
             "{'name':'far','mesh':1,'matrix':[0.25,0,0,0,0,1,0,0,0,0,0.25,0,-2,1,0,1]}";
    for (int binary = 0; binary < 2; binary++) {
        const fh_imported *model = binary ? fh_import_path(fh_write_glb("A.GLB", "0,1", nodes))
                                          : fh_import_typed("a.gltf", fh_gltf_with("0,1", nodes));
        cr_assert_eq(model->level->triangle_count, 36);
        cr_assert_float_eq(fh_top_at(model, 4, -2), 2, 1e-3);
        cr_assert_float_eq(fh_top_at(model, 4, 4), 4, 1e-3);
        cr_assert_float_eq(fh_top_at(model, 4, 1), 0, 1e-3);
        cr_assert_eq(fh_solid_named(model, "far")->color, 0xFF8000);
        cr_assert_eq(fh_solid_named(model, "floor")->color, fh_solid_defaults(FH_SHAPE_MESH).color);
    }
}

Test(gltf, draco_is_decoded) {
    const fh_imported *model = fh_import_path(FH_TEST_SAMPLE("draco-cube.gltf"));
    cr_assert_eq(model->level->triangle_count, 12);
    cr_assert_float_eq(fh_top_at(model, 2.9, -2.9), 1, 1e-2);
}

Test(gltf, names_and_custom_properties_mark_nodes) {
    const char *nodes =
        SLAB ",{'name':'Bush-visual.001','mesh':0},{'name':'Fence-collision-nomantle','mesh':0},"
             "{'name':'Notes-ignore','children':[4]},{'mesh':0},"
             "{'name':'Spawn.002','translation':[1,0,2],'rotation':[0,0.70710678,0,0.70710678]},"
             "{'name':'Steps-guide','scale':[1,1,4],'rotation':[0,0.17364818,0,0.98480775],"
             "'extras':{'snap_angle':20}},"
             "{'name':'Lift','mesh':0,'extras':{'foothold':'platform','target':'Top','speed':3}},"
             "{'name':'Top','translation':[0,6,0],'extras':{'loot':{'gold':[1,2]}}},"
             "{'name':'Pond','mesh':0,'translation':[5,0,5],'extras':{'foothold':'water'}},"
             "{'name':'Climb-volume','extras':{'tags':['ladder'],'rate':2}}";
    const fh_imported *model =
        fh_import_typed("a.gltf", fh_gltf_with("0,1,2,3,5,6,7,8,9,10", nodes));
    const fh_cooked *level = model->level;
    cr_assert_eq(level->solid_count, 4);
    cr_assert_eq(fh_solid_named(model, "Bush.001")->layers, 0);
    const fh_solid *fence = fh_solid_named(model, "Fence");
    cr_assert(fence->layers && !fence->visible && !fence->mantle);
    fh_assert_at(level->spawns[0].position, 1, 0, 2);
    cr_assert_float_eq(level->spawns[0].yaw, 90, 0.01);
    cr_assert_str_eq(level->guides[0].name, "Steps");
    cr_assert_eq(level->guides[0].snap_angle, 20);
    cr_assert_float_eq(fh_yaw_of(level->guides[0].arrow), 20, 0.05);
    fh_assert_at(fh_solid_named(model, "Lift")->motion.to, 0, 6, 0);
    cr_assert_str_eq(level->markers[0].label.properties, "{\"loot\":{\"gold\":[1,2]}}");
    cr_assert(fh_world_in_water(model->world, fh_point_at(5.9, 0.9, 5.9)));
    cr_assert(fh_label_has_tag(&level->volumes[0].label, "ladder"));
    cr_assert_str_eq(level->volumes[0].label.properties, "{\"rate\":2}");
    fh_assert_contains(model->said, "ignored, skipped: 1");
}

/* A triangle at a height of 1, with one morph target that lifts it by 1 and one by 10. */
static const char *morphing(const char *of_mesh, const char *of_node) {
    static const float points[][9] = {
        {0, 1, 0, 0, 1, 4, 4, 1, 0}, {0, 1, 0, 0, 1, 0, 0, 1, 0}, {0, 10, 0, 0, 10, 0, 0, 10, 0}};
    fh_test_write_bytes("a.bin", points, sizeof points);
    return fh_test_format(
        "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{%s'mesh':0}],"
        "'meshes':[{%s'primitives':[{'attributes':{'POSITION':0},"
        "'targets':[{'POSITION':1},{'POSITION':2}]}]}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC3'},"
        "{'bufferView':0,'byteOffset':72,'componentType':5126,'count':3,'type':'VEC3'}],"
        "'bufferViews':[{'buffer':0,'byteLength':108}],'buffers':[{'uri':'a.bin','byteLength':108}]"
        "}",
        of_node, of_mesh);
}

Test(gltf, morph_targets_count_at_the_weights_of_the_node_or_else_of_the_mesh) {
    const char *weights = "'weights':[0.5,0.2],";
    cr_assert_float_eq(fh_top_at(fh_import_typed("a.gltf", morphing("", "")), 1, 1), 1, 1e-3);
    cr_assert_float_eq(fh_top_at(fh_import_typed("a.gltf", morphing(weights, "")), 1, 1), 3.5,
                       1e-3);
    const fh_imported *model = fh_import_typed("a.gltf", morphing(weights, "'weights':[-1,0],"));
    cr_assert_float_eq(fh_top_at(model, 1, 1), 0, 1e-3);
}

Test(gltf, an_animation_is_warned_of) {
    const char *scene = fh_gltf_with("0", SLAB);
    const char *accessors = strstr(scene, "],'bufferViews'");
    const fh_imported *model = fh_import_typed(
        "a.gltf",
        fh_test_format("%.*s,{'bufferView':0,'componentType':5126,'count':8,'type':'SCALAR'}],"
                       "'animations':[{'name':'Rise','samplers':[{'input':2,'output':0}],"
                       "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}%s",
                       (int)(accessors - scene), scene, accessors));
    fh_assert_contains(model->said, "the animation \"Rise\" of \"floor\" is ignored");
}

/* A square of 4 units that is 2 units up, and an empty with properties. */
static const char *fbx_with(int up_axis, double centimetres) {
    bool is_z = up_axis == 2;
    return fh_test_format(
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n P: 'UpAxis','int','Integer','',%d\n"
        " P: 'FrontAxis','int','Integer','',%d\n P: 'FrontAxisSign','int','Integer','',%d\n"
        " P: 'UnitScaleFactor','double','Number','',%g\n }\n}\n"
        "Objects: {\n Geometry: 1,'Geometry::','Mesh' {\n Vertices: *12 {\n a: %s\n }\n"
        " PolygonVertexIndex: *4 {\n a: 0,1,2,-4\n }\n }\n"
        " Model: 2,'Model::Floor','Mesh' {\n Version: 232\n }\n"
        " Model: 3,'Model::Spawn','Null' {\n Properties70: {\n"
        " P: 'Lcl Translation','Lcl Translation','','A',%s\n P: 'team','KString','','U','red'\n"
        " P: 'share','double','Number','U',0.1\n }\n }\n}\n"
        "Connections: {\n C: 'OO',2,0\n C: 'OO',1,2\n C: 'OO',3,0\n}\n",
        up_axis, is_z ? 1 : 2, is_z ? -1 : 1, centimetres,
        is_z ? "0,0,2,0,-4,2,4,-4,2,4,0,2" : "0,2,0,0,2,4,4,2,4,4,2,0", is_z ? "1,-3,2" : "1,2,3");
}

Test(fbx, its_own_unit_axes_and_custom_properties_count) {
    for (int i = 0; i < 2; i++) {
        double metres = i ? 2 : 1;
        const fh_imported *model = fh_import_typed("a.FBX", fbx_with(1 + i, 100 * metres));
        cr_assert_float_eq(fh_top_at(model, 3 * metres, 3 * metres), 2 * metres, 1e-3);
        const fh_place *spawn = &model->level->spawns[0];
        fh_assert_at(spawn->position, metres, 2 * metres, 3 * metres);
        cr_assert_float_eq(spawn->yaw, 0, 0.01);
        cr_assert_str_eq(spawn->label.properties, "{\"share\":0.1,\"team\":\"red\"}");
    }
    (void)fh_refusal_of(fh_test_write("a.fbx", "Kaydara FBX Binary  "));
}

Test(fbx, a_node_that_is_tilted_far_keeps_its_own_axes) {
    const char *text = fbx_with(1, 100);
    const char *spawn = strstr(text, "Spawn','Null' {\n Properties70: {\n");
    const fh_imported *model = fh_import_typed(
        "a.fbx", fh_test_format("%.*sA-jumppad','Null' {\n Properties70: {\n"
                                " P: 'Lcl Rotation','Lcl Rotation','','A',60,0,0\n%s",
                                (int)(spawn - text), text, strstr(spawn, " P: ")));
    fh_vec3 velocity = model->level->volumes[0].action.velocity;
    cr_assert(fabsf(velocity.y - 5) < 0.01F && fabsf(velocity.z - 8.66F) < 0.01F);
}

Test(gltf, mistakes_are_refused_with_their_cause) {
    const char *const cases[][2] = {
        {"", "empty"},
        {"solid cube", "neither glTF nor GLB"},
        {"{'asset':{'version':'1.0'}}", "only version 2"},
        {"{'asset':{'version':'2.0'},'extensionsUsed':['KHR_mesh_quantization']}",
         "KHR_mesh_quantization cannot be read"},
        {"{'asset':{'version':'2.0'},'extensionsRequired':['KHR_materials_unlit','EXT_voxels']}",
         "EXT_voxels is required"},
        {fh_gltf_with("0", "{'children':[0]}"), "inside itself"},
        {fh_gltf_with("0", "{'mesh':7}"), "meshes"},
        {fh_gltf_with("0", "{'name':'lamp'}"), "no solid geometry"},
        {fh_gltf_with("0", "{'name':'A','mesh':0,'extras':{'foothold':'vsual'}}"),
         "node \"A\": unknown word \"vsual\" in \"foothold\"; did you mean \"visual\""},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_assert_contains(fh_refusal_of(fh_test_write("a.gltf", fh_quoted(cases[i][0]))),
                           cases[i][1]);
    }
    const char *path = fh_test_write("a.gltf", fh_quoted(fh_gltf_with("0", SLAB)));
    cr_assert_eq(remove(fh_test_path("un cub\xC3\xA9.bin")), 0);
    fh_assert_contains(fh_refusal_of(path), ".bin: cannot open");
}

Test(gltf, a_binary_file_is_refused_wherever_it_is_cut_short) {
    size_t size = 0;
    const char *bytes = fh_test_read(fh_write_glb("whole.glb", "0", SLAB), &size);
    for (size_t cut = 4; cut < size; cut += 7) {
        fh_assert_contains(fh_refusal_of(fh_test_write_bytes("a.glb", bytes, cut)), "cut short");
    }
}
