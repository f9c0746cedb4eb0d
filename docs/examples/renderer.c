/* A renderer of a game's own, which here draws by counting. It loads the level that it is given, or
 * else the showcase, and follows the world while a crate is added to it. */
#include <foothold/import.h>
#include <foothold/physics.h>
#include <foothold/solo.h>
#include <stdio.h>

typedef struct renderer {
    fh_level *level;
    uint64_t version;
    int rebuilds, still_triangles, moving_triangles;
} renderer;

static void add_triangle(int *mesh, const fh_point corners[3], uint32_t color) {
    (void)corners, (void)color;
    ++*mesh;
}

static void add_solid(int *mesh, const fh_solid_info *solid) {
    for (int i = 0; solid->enabled && solid->visible && i < solid->triangle_count; i++) {
        fh_point corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = fh_solid_corner(solid, solid->triangles[i].corners[k]);
        }
        add_triangle(mesh, corners, solid->color);
    }
}

static void list_bodies(const fh_world *world) {
    for (fh_body_id id = 1; id <= fh_world_body_slots(world); id++) {
        fh_body_info body;
        if (!fh_world_body(world, id, &body)) {
            continue; /* it is removed, or this client has not been told where it is */
        }
        fh_wheel wheels[FH_MAX_WHEELS];
        int wheel_count = fh_world_wheels(world, id, wheels);
        (void)printf("body \"%s\" at a height of %.1f m, with %d wheels\n", body.label->name,
                     fh_metres(body.drawn_position.y), wheel_count);
    }
}

static void list_the_rest(const fh_world *world) {
    const fh_level *level = fh_world_level(world);
    const fh_region *water = NULL;
    for (int i = 0; (water = fh_level_water(level, i)); i++) {
        (void)printf("water, %.1f m deep\n", 2 * (water->half_size.y + water->radius));
    }
    const fh_volume *volume = NULL;
    for (int i = 0; (volume = fh_level_volume(level, i)); i++) {
        float glow = fh_label_float(&volume->label, "glow", 0);
        (void)printf("volume \"%s\", with a glow of %g\n", volume->label.name, glow);
    }
    fh_guide_info guide;
    for (int i = 0; fh_world_guide(world, i, &guide); i++) {
        (void)printf("guide \"%s\", %s\n", guide.name, guide.enabled ? "on" : "off");
    }
}

static void follow(renderer *self, const fh_world *world) {
    if (self->level == fh_world_level(world) && self->version == fh_world_version(world)) {
        return;
    }
    fh_level_destroy(self->level);
    self->level = fh_level_retain(fh_world_level(world));
    self->version = fh_world_version(world);
    self->rebuilds++;
    self->still_triangles = 0;
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_world_solid(world, id, &solid); id++) {
        if (!solid.moves) {
            add_solid(&self->still_triangles, &solid);
        }
    }
}

static void draw(renderer *self, fh_solo *solo) {
    follow(self, fh_solo_world(solo));
    self->moving_triangles = 0;
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_solo_solid(solo, id, &solid); id++) {
        if (solid.moves) {
            add_solid(&self->moving_triangles, &solid);
        }
    }
}

static void print_warning(void *user, fh_log_level level, const char *message) {
    (void)user, (void)level;
    (void)fprintf(stderr, "%s\n", message);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : NULL;
    const fh_rules *rules = NULL;
    fh_error error;
    fh_level *level = fh_level_load(path, rules, (fh_logger){print_warning}, &error);
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_solo *solo = level ? fh_solo_create(&def, &error) : NULL;
    fh_level_destroy(level);

    fh_solid_def crate = fh_solid_defaults(FH_SHAPE_BOX);
    crate.label.name = "a new crate";
    if (!solo || !fh_world_add_solid(fh_solo_world(solo), 30, &crate, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        fh_solo_destroy(solo);
        return 1;
    }
    list_bodies(fh_solo_world(solo));
    list_the_rest(fh_solo_world(solo));
    renderer self = {0};
    draw(&self, solo);
    int moving_at_first = self.moving_triangles;
    for (int frame = 0; frame < 144; frame++) {
        fh_solo_update(solo, frame / 144.0);
        draw(&self, solo);
    }
    (void)printf("%d still triangles and %d moving ones, after %d rebuilds\n", self.still_triangles,
                 self.moving_triangles, self.rebuilds);
    fh_level_destroy(self.level);
    fh_solo_destroy(solo);
    return self.rebuilds == 2 && self.moving_triangles == moving_at_first + 12 ? 0 : 1;
}
