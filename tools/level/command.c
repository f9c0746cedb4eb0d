#include "platform/cli/common_flags.h"
#include "platform/cli/game.h"
#include "shared/level/cooked.h"
#include "shared/level/space.h"
#include "shared/world/timeline.h"
#include "tools/commands.h"
#include "tools/level/commands.h"

#include <stdio.h>
#include <sys/stat.h>

fh_flag fh_level_output_flag(const char **path, const char *help) {
    fh_flag flag = fh_output_flag("--output", path, help);
    flag.alias = "-o";
    flag.value = "OUT";
    flag.required = true;
    return flag;
}

bool fh_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

fh_world *fh_world_of(const fh_level *level, fh_error *error) {
    return fh_world_create(&(fh_world_def){level, fh_program_rules(), FH_DEFAULT_TICK_RATE}, error);
}

void fh_print_level(const fh_level *level) {
    const fh_cooked *cooked = fh_level_cooked(level);
    char name[FH_MAX_LABEL_BYTES + 1];
    (void)snprintf(name, sizeof name, "%s", *cooked->name ? cooked->name : "(none)");
    fh_make_printable(name);
    fh_dvec low = fh_dvec_at(cooked->low);
    fh_dvec size = fh_dsub(fh_dvec_at(cooked->high), low);
    (void)printf("name       %s\n", name);
    (void)printf("size       %.1f x %.1f x %.1f m, from [%.1f, %.1f, %.1f]; kill_y is %.1f\n",
                 size.x, size.y, size.z, low.x, low.y, low.z, fh_metres(cooked->kill_y));
    int moving = 0;
    int visual = 0;
    int unseen = 0;
    for (int i = 0; i < cooked->solid_count; i++) {
        const fh_solid *solid = &cooked->solids[i];
        moving += fh_solid_moves(solid);
        visual += solid->layers == 0;
        unseen += !solid->visible;
    }
    (void)printf("solids     %d (%d moving, %d visual only, %d collision only)\n",
                 cooked->solid_count, moving, visual, unseen);
    (void)printf("triangles  %d\n", cooked->triangle_count);
    (void)printf("spawns     %d%s\n", cooked->spawn_count,
                 cooked->spawn_count ? "" : " (standing places are found when it loads)");
    (void)printf("guides     %d\nwater      %d\nvolumes    %d\nmarkers    %d\n",
                 cooked->guide_count, cooked->water_count, cooked->volume_count,
                 cooked->marker_count);
    if (cooked->body_count > 0) {
        (void)printf("bodies     %d\njoints     %d\n", cooked->body_count, cooked->joint_count);
    }
}

int fh_level_main(int argc, char **argv) {
    static const fh_subcommand subcommands[] = {
        {"check", "Sum up a level, and report what looks wrong in it.", fh_level_check_main},
        {"import", "Turn an OBJ, glTF, GLB, FBX or Quake .map file into a level.",
         fh_level_import_main},
        {"guides", "Suggest guides for stairs, ramps and narrow bridges.", fh_level_guides_main},
    };
    static const fh_usage usage = {
        .program = "foothold level",
        .summary = "Tools for making levels.",
        .examples = "foothold level check castle.json\n"
                    "foothold level import castle.map -o castle.geometry.json\n"
                    "foothold level guides castle.geometry.json -o castle.json",
    };
    return fh_dispatch(&usage, subcommands, FH_COUNT(subcommands), argc, argv);
}
