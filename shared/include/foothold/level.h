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
    FH_SHAPE_SPHERE, /* not for solids */
    FH_SHAPE_CAPSULE /* not for solids; upright in its own frame */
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
    /* Opaque: what fh_label_text and the like read. The library fills it in, so leave it zero. */
    const struct fh_properties *parsed;
} fh_label;

/* Travels to `to` at `speed`, waits `pause`, and returns likewise. With no speed it stays put. */
typedef struct fh_motion_def {
    double to[3];
    double speed;
    double pause;
    double spin; /* degrees a second about `axis` */
    /* In place of `to`: x, y and z of each point that it visits after its own position. */
    const double *path;
    int path_count;
    bool loop; /* from the last point it goes on to its own position, and pauses at every point */
    /* NULL, or in place of `pause`: one for its own position, and then one for each point. */
    const double *pauses;
    bool has_pivot; /* if not, it turns about its own position */
    double pivot[3];
    double axis[3]; /* zero means Y */
    double swing;   /* in place of `spin`: degrees either way... */
    double period;  /* ...every so many seconds */
} fh_motion_def;

/* What opens a door. An `open` action, another door's `target` and the game open any door. */
typedef enum fh_door_opens {
    FH_OPENS_NEVER, /* it is no door */
    FH_OPENS_TOUCH, /* a pawn that touches it, stands on it or uses it */
    FH_OPENS_USE,
    FH_OPENS_TRIGGER, /* nothing else */
    FH_OPENS_STAND    /* a pawn that stands on it */
} fh_door_opens;

/* Doors of one name open together. A button is a door with a `target`, and a lift is one that
 * opens when it is stood on. */
typedef struct fh_door_def {
    fh_door_opens opens;
    double to[3];   /* where it slides to, unless it has an angle */
    double angle;   /* by which it turns about `axis` */
    bool has_pivot; /* if not, it turns about its own position */
    double pivot[3];
    double axis[3]; /* zero means Y */
    double speed;   /* metres or degrees a second */
    double wait;    /* for which it stands open */
    bool stays_open;
    const char *target; /* the name of doors that open with it, or NULL */
} fh_door_def;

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
    fh_door_def door; /* in place of a motion */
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

/* What a volume does to a pawn. All but the ladder act when the pawn enters. */
typedef enum fh_action_kind {
    FH_ACTION_NONE,
    FH_ACTION_LADDER,
    FH_ACTION_LAUNCH,
    FH_ACTION_TELEPORT,
    FH_ACTION_OPEN,
    FH_ACTION_CHECKPOINT,
    FH_ACTION_RESPAWN
} fh_action_kind;

typedef struct fh_action_def {
    fh_action_kind kind;
    double velocity[3]; /* of a launch */
    /* The name of a teleport's marker, of a checkpoint's if it has one, or of the doors to open. */
    const char *target;
} fh_action_def;

typedef struct fh_volume_def {
    fh_label label;
    fh_shape_def shape;
    fh_action_def action;
} fh_volume_def;

/* A rigid body. */
typedef struct fh_body_def {
    fh_label label;
    fh_shape_def shape; /* a box, a sphere or a capsule */
    double velocity[3];
    double mass; /* in kilograms */
    double friction, rolling_friction, restitution;
    uint32_t layers;
    uint32_t color;
    const char *drive; /* NULL, or what makes it a vehicle: "car", "drone" or a game's own */
    bool respawns;     /* if it falls out of the level; if not, it is removed */
} fh_body_def;

typedef enum fh_joint_kind { FH_JOINT_HINGE, FH_JOINT_BALL } fh_joint_kind;

/* In the world's frame, with the bodies where their definitions put them. */
typedef struct fh_joint_def {
    fh_joint_kind kind;
    const char *body; /* a name */
    const char *to;   /* another, or NULL for the world */
    double position[3];
    double axis[3]; /* a hinge's; zero means Y */
    bool has_limits;
    double limits[2]; /* the least and the greatest angle of a hinge */
} fh_joint_def;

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
    const fh_body_def *bodies;
    int body_count;
    const fh_joint_def *joints;
    int joint_count;
} fh_level_def;

FH_API fh_shape_def fh_shape_defaults(fh_shape_kind kind);
FH_API fh_solid_def fh_solid_defaults(fh_shape_kind kind);
FH_API fh_guide_def fh_guide_defaults(void);
FH_API fh_body_def fh_body_defaults(fh_shape_kind kind);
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
/* Keeps a level alive until one more fh_level_destroy. Any thread may call it. */
FH_API fh_level *fh_level_retain(const fh_level *level);

FH_API const char *fh_level_name(const fh_level *level);
/* Logs what is legal but probably a mistake, such as a guide with no shapes. Returns how many. */
FH_API int fh_level_warn(const fh_level *level, fh_logger logger);

/* ---- What a level holds, in the world's frame. Pointers live as long as the level. ---- */

typedef struct fh_level_info {
    fh_point low, high; /* around every triangle; both zero if there is none */
    double kill_y;
    int triangle_count, solid_count, guide_count, water_count, volume_count;
    int spawn_count, marker_count;
    int body_count, joint_count;
} fh_level_info;

typedef struct fh_triangle {
    fh_point corners[3]; /* counter-clockwise seen from the front; never degenerate */
} fh_triangle;

/* A solid's place in its level, counted from 1; those that are added come after. 0 is none. */
typedef int32_t fh_solid_id;

typedef struct fh_solid_info {
    const fh_label *label;
    bool enabled; /* if not, it is neither met nor drawn */
    bool mantle;
    bool moves; /* or may: it has been added, or given a motion */
    fh_point position;
    float yaw; /* how far it has spun */
    /* All but `rotation` of the rest never changes. */
    const fh_triangle *triangles; /* as they are with `position` at `origin`, and not turned */
    int triangle_count;
    fh_point origin;
    uint32_t layers; /* with none, it is decoration */
    uint32_t color;  /* 0xRRGGBB */
    bool visible;
    bool filled; /* closed and wound outward, so that its back faces need not be drawn */
    fh_door_opens opens;
    /* How it has turned about `position`. If that is about Y alone, `yaw` says the same. */
    fh_quat rotation;
} fh_solid_info;

/* A shape, as of water, a volume or a part of a guide: every point within `radius` of a box. A box
 * has no radius, a sphere no `half_size`, and a capsule only `half_size.y`. */
typedef struct fh_region {
    fh_point centre;
    fh_vec3 axes[3]; /* its own X, Y and Z; orthonormal */
    fh_vec3 half_size;
    float radius;
} fh_region;

typedef struct fh_volume_action {
    fh_action_kind kind;
    fh_vec3 velocity;   /* of a launch */
    const char *target; /* as it was defined, or "" */
    fh_point position;  /* of the marker that it names, or else the volume's centre */
    float yaw;          /* of that marker */
    fh_solid_id door;   /* the first of those that it opens */
} fh_volume_action;

typedef struct fh_volume {
    fh_label label;
    fh_region region;
    fh_volume_action action;
} fh_volume;

typedef struct fh_guide_info {
    const char *name;
    bool enabled;
    float snap_angle;
    fh_vec3 arrow; /* horizontal and of unit length, or zero; a spline takes its place */
    const fh_region *regions;
    int region_count;
    const fh_point *spline; /* the points that its curve passes through */
    int spline_count;
} fh_guide_info;

typedef struct fh_place {
    fh_label label;
    fh_point position;
    float yaw;
} fh_place;

FH_API fh_level_info fh_level_describe(const fh_level *level);
/* Each is false or NULL past the last one. An index counts from 0. Solids and guides are as the
 * level starts them; world.h has them as they are now. */
FH_API bool fh_level_solid(const fh_level *level, fh_solid_id solid, fh_solid_info *info);
FH_API bool fh_level_guide(const fh_level *level, int index, fh_guide_info *info);
FH_API const fh_region *fh_level_water(const fh_level *level, int index);
FH_API const fh_volume *fh_level_volume(const fh_level *level, int index);
FH_API const fh_place *fh_level_spawn(const fh_level *level, int index);
FH_API const fh_place *fh_level_marker(const fh_level *level, int index);

/* Where a corner of one of a solid's triangles is, now that the solid has moved. */
FH_API fh_point fh_solid_corner(const fh_solid_info *solid, fh_point corner);
/* A point of a guide's curve, from 0 at the spline's first point to 1 at its last. With no spline
 * it is the world's origin. */
FH_API fh_point fh_guide_curve(const fh_guide_info *guide, float along);

/* ---- Labels. All of these are safe inside a step. ---- */

FH_API bool fh_label_has_tag(const fh_label *label, const char *tag);

/* A property of a label that the library handed out. Each gives `fallback` if the key is missing or
 * its value is of another type. Text that spells a value counts as that value, since a .map file
 * has nothing but text. */
FH_API float fh_label_float(const fh_label *label, const char *key, float fallback);
FH_API int32_t fh_label_int(const fh_label *label, const char *key, int32_t fallback);
/* 1 and 0 count as true and false. */
FH_API bool fh_label_bool(const fh_label *label, const char *key, bool fallback);
/* From [1, 2, 3] or "1 2 3". */
FH_API fh_vec3 fh_label_vec3(const fh_label *label, const char *key, fh_vec3 fallback);
/* A value that is not text comes as its JSON. */
FH_API const char *fh_label_text(const fh_label *label, const char *key, const char *fallback);

FH_END_C
#endif
