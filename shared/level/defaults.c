#include <foothold/level.h>

fh_shape_def fh_shape_defaults(fh_shape_kind kind) {
    return (fh_shape_def){.kind = kind, .size = {1, 1, 1}, .radius = 0.5, .height = 2};
}

fh_solid_def fh_solid_defaults(fh_shape_kind kind) {
    return (fh_solid_def){.shape = fh_shape_defaults(kind),
                          .layers = FH_ALL_LAYERS,
                          .color = 0xA8ADB5,
                          .enabled = true,
                          .mantle = true,
                          .visible = true};
}

fh_guide_def fh_guide_defaults(void) {
    return (fh_guide_def){.snap_angle = 30, .enabled = true, .arrow = {0, 0, -1}};
}

fh_level_def fh_level_defaults(void) {
    return (fh_level_def){.kill_y = NAN};
}
