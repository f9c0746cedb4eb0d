/* Levels: read from JSON or built in memory, then cooked into the form that the simulation uses and
 * that a server sends to its players. A cooked level never changes; see world.h for what does. */
#ifndef FOOTHOLD_LEVEL_H
#define FOOTHOLD_LEVEL_H

#include <foothold/math.h>

FH_BEGIN_C

typedef struct fh_level fh_level;

#define FH_ALL_LAYERS 0xFFFFU

typedef enum fh_shape_kind {
    FH_SHAPE_BOX,
    FH_SHAPE_STAIRS, /* solids only; like a ramp, it fills its box and rises toward local -Z */
    FH_SHAPE_RAMP,   /* solids only */
    FH_SHAPE_MESH,   /* solids only; its triangles block from both sides */
    FH_SHAPE_SPHERE, /* guides and volumes only */
    FH_SHAPE_CAPSULE /* guides and volumes only; upright in its own frame */
} fh_shape_kind;

/* `position` is the centre. `rotation` is about X, Y and Z, applied in the order Z, X, Y. */
typedef struct fh_shape_def {
    fh_shape_kind kind;
    double position[3];
    double rotation[3];
    double size[3];
    double radius;
    double height;          /* a capsule's, caps included */
    int steps;              /* of stairs; 0 picks a rise of about 0.2 */
    const double *vertices; /* x, y and z of each */
    int vertex_count;
    const uint32_t *triangles; /* three vertex indices each */
    int triangle_count;
} fh_shape_def;

/* What a game finds a thing by. Every member may be empty. */
typedef struct fh_label {
    const char *name;
    const char *const *tags;
    int tag_count;
    const char *properties; /* a JSON object as text; the game's own */
} fh_label;

/* Travels to `to` at `speed`, waits `pause`, and returns likewise. With no speed it stays put. */
typedef struct fh_motion_def {
    double to[3];
    double speed;
    double pause;
    double spin; /* degrees a second about Y */
} fh_motion_def;

typedef struct fh_solid_def {
    fh_label label;
    fh_shape_def shape;
    fh_motion_def motion;
    uint32_t layers; /* a mask; it blocks the pawns and queries that share a bit with it */
    uint32_t color;  /* 0xRRGGBB */
    bool enabled;
    bool mantle;
    bool filled;  /* a mesh that is closed and wound outward, with no room inside */
    bool visible; /* only a hint for drawing; for decoration that blocks nothing, use no layers */
} fh_solid_def;

/* Shapes, arrow and spline are in the guide's frame. */
typedef struct fh_guide_def {
    const char *name;
    double position[3];
    double rotation[3];
    double snap_angle;
    bool enabled;
    const fh_shape_def *shapes;
    int shape_count;
    double arrow[3];
    const double *spline; /* x, y and z of each point */
    int spline_count;
} fh_guide_def;

typedef struct fh_volume_def {
    fh_label label;
    fh_shape_def shape;
} fh_volume_def;

/* A spawn or a marker. */
typedef struct fh_place_def {
    fh_label label;
    double position[3];
    double yaw;
} fh_place_def;

/* A setting by name, with its value as a person would type it: "5", "true", "flying". */
typedef struct fh_setting {
    const char *name;
    const char *value;
} fh_setting;

typedef struct fh_level_def {
    const char *name;
    double kill_y; /* NAN, the default, means 20 below the lowest solid */
    const fh_setting *settings;
    int setting_count;
    const fh_solid_def *solids;
    int solid_count;
    const fh_guide_def *guides;
    int guide_count;
    const fh_shape_def *water;
    int water_count;
    const fh_volume_def *volumes;
    int volume_count;
    const fh_place_def *spawns;
    int spawn_count;
    const fh_place_def *markers;
    int marker_count;
} fh_level_def;

FH_API fh_shape_def fh_shape_defaults(fh_shape_kind kind);
FH_API fh_solid_def fh_solid_defaults(fh_shape_kind kind);
FH_API fh_guide_def fh_guide_defaults(void);
FH_API fh_level_def fh_level_defaults(void);

/* Where level text comes from. `read` returns a file's bytes in memory from malloc, which the
 * library frees, or NULL with an error. An include's path is joined to its includer's folder. */
typedef struct fh_level_source {
    char *(*read)(void *user, const char *path, size_t *size, fh_error *error);
    void *user;
    const fh_rules *rules; /* whose settings the level may name */
} fh_level_source;

FH_API fh_level *fh_level_create(const fh_level_def *def, fh_error *error);
/* A level file, or one that `foothold level import --cooked` wrote. */
FH_API fh_level *fh_level_parse(const char *path, const fh_level_source *source, fh_error *error);
/* The built-in level. */
FH_API fh_level *fh_level_showcase(fh_error *error);
/* Whatever was given the level keeps it alive, so this may be called as soon as that exists. */
FH_API void fh_level_destroy(fh_level *level);

FH_API const char *fh_level_name(const fh_level *level);
/* Logs what is legal but probably a mistake, such as a guide with no shapes. Returns how many. */
FH_API int fh_level_warn(const fh_level *level, fh_logger logger);

typedef struct fh_place {
    fh_label label;
    fh_point position;
    float yaw;
} fh_place;

/* NULL past the last one. It lives as long as the level. */
FH_API const fh_place *fh_level_marker(const fh_level *level, int index);

FH_API bool fh_label_has_tag(const fh_label *label, const char *tag);

FH_END_C
#endif
