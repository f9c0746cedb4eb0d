#include "tools/page/level_map.h"

#include "tools/page/html.h"

enum { SIZE = 1000, MOST_TRIANGLES = 30000 };
/* What a triangle is drawn as. Floors are the layers from 0, by height. */
enum { LAYER_HIDDEN = -1, FLOOR_LAYERS = 8, LAYER_OVERHEAD = FLOOR_LAYERS, LAYER_WALL };

#define MARGIN 4.0F

static fh_vec3 lowest(fh_vec3 a, fh_vec3 b) {
    return fh_vec(fh_min(a.x, b.x), fh_min(a.y, b.y), fh_min(a.z, b.z));
}

static fh_vec3 highest(fh_vec3 a, fh_vec3 b) {
    return fh_vec(fh_max(a.x, b.x), fh_max(a.y, b.y), fh_max(a.z, b.z));
}

void fh_map_include(fh_level_map *view, fh_point point) {
    fh_vec3 offset = fh_between(view->origin, point);
    view->low = lowest(view->low, offset);
    view->high = highest(view->high, offset);
}

fh_vec3 fh_map_size(const fh_level_map *view) {
    return fh_scale(fh_sub(view->high, view->low), view->scale);
}

fh_vec3 fh_map_project(const fh_level_map *view, fh_point point) {
    return fh_scale(fh_sub(fh_between(view->origin, point), view->low), view->scale);
}

void fh_map_pen(const fh_level_map *view, bool down, fh_point point) {
    fh_vec3 at = fh_map_project(view, point);
    (void)fprintf(view->out, "%c%.1f %.1f", down ? 'L' : 'M', at.x, at.z);
}

static int layer_of(const fh_level_map *view, const fh_triangle *triangle) {
    fh_vec3 a = fh_between(view->origin, triangle->corners[0]);
    fh_vec3 b = fh_between(view->origin, triangle->corners[1]);
    fh_vec3 c = fh_between(view->origin, triangle->corners[2]);
    fh_vec3 low = lowest(a, lowest(b, c));
    fh_vec3 high = highest(a, highest(b, c));
    if (high.x < view->low.x || low.x > view->high.x || high.z < view->low.z ||
        low.z > view->high.z || fh_max(high.x - low.x, high.z - low.z) < view->smallest) {
        return LAYER_HIDDEN;
    }
    float upness = fh_unit(fh_cross(fh_sub(b, a), fh_sub(c, a))).y;
    if (upness < 0.3F) {
        return upness > -0.3F && low.y < view->high.y ? LAYER_WALL : LAYER_HIDDEN;
    }
    float height = ((low.y + high.y) / 2 - view->low.y) / fh_max(view->high.y - view->low.y, 1);
    return (int)fh_clamp(height * FLOOR_LAYERS, 0, LAYER_OVERHEAD);
}

/* Draws the triangles of one layer. Returns how many all the layers hold. */
static int draw_triangles(const fh_level_map *view, int layer) {
    int shown = 0;
    for (int s = 0; s < view->cooked->solid_count; s++) {
        const fh_solid *solid = &view->cooked->solids[s];
        for (int i = 0; solid->layers && solid->enabled && i < solid->triangle_count; i++) {
            const fh_triangle *triangle = &view->cooked->triangles[solid->first_triangle + i];
            int own_layer = layer_of(view, triangle);
            shown += own_layer != LAYER_HIDDEN;
            if (own_layer == layer && layer != LAYER_HIDDEN) {
                fh_map_pen(view, false, triangle->corners[0]);
                fh_map_pen(view, true, triangle->corners[1]);
                fh_map_pen(view, true, triangle->corners[2]);
                (void)fputc('z', view->out);
            }
        }
    }
    return shown;
}

static void draw_solids(fh_level_map *view) {
    while (draw_triangles(view, LAYER_HIDDEN) > MOST_TRIANGLES) {
        view->smallest = fh_max(view->smallest * 1.5F, 1 / view->scale);
    }
    for (int layer = 0; layer <= LAYER_WALL; layer++) {
        if (layer < FLOOR_LAYERS) {
            (void)fprintf(view->out, "<path class=\"floor\" style=\"--shade:%d%%\" d=\"",
                          8 + 5 * layer);
        } else {
            (void)fprintf(view->out, "<path class=\"%s\" d=\"",
                          layer == LAYER_WALL ? "wall" : "overhead");
        }
        draw_triangles(view, layer);
        (void)fputs("\"/>\n", view->out);
    }
}

/* As its middle section, widened by its radius. */
static void draw_region(const fh_level_map *view, const fh_region *region) {
    static const float signs[][2] = {{1, 1}, {1, -1}, {-1, -1}, {-1, 1}};
    (void)fprintf(view->out, "<path stroke-width=\"%.1f\" d=\"", 2 * region->radius * view->scale);
    for (int i = 0; i < FH_COUNT(signs); i++) {
        fh_vec3 corner = fh_add(fh_scale(region->axes[0], signs[i][0] * region->half_size.x),
                                fh_scale(region->axes[2], signs[i][1] * region->half_size.z));
        fh_map_pen(view, i > 0, fh_point_offset(region->centre, corner));
    }
    (void)fputs("z\"/>", view->out);
}

static void draw_areas(const fh_level_map *view) {
    (void)fputs("<g class=\"area water\">", view->out);
    for (int i = 0; i < view->cooked->water_count; i++) {
        draw_region(view, &view->cooked->water[i]);
    }
    (void)fputs("</g>\n", view->out);
    for (int g = 0; g < view->cooked->guide_count; g++) {
        const fh_guide *guide = &view->cooked->guides[g];
        (void)fputs("<g class=\"area guide\"><title>", view->out);
        fh_html_text(view->out, guide->name);
        (void)fputs("</title>", view->out);
        for (int i = 0; i < guide->region_count; i++) {
            draw_region(view, &guide->regions[i]);
        }
        (void)fputs("</g>\n", view->out);
    }
}

void fh_map_begin(fh_level_map *view) {
    view->low.y = fh_max(view->low.y, fh_between(view->origin, view->cooked->low).y);
    view->low = fh_sub(view->low, fh_vec(MARGIN, 0, MARGIN));
    view->high = fh_add(view->high, fh_vec(MARGIN, 0.5F, MARGIN));
    fh_vec3 metres = fh_sub(view->high, view->low);
    view->scale = SIZE / fh_max(metres.x, metres.z);
    (void)fprintf(view->out,
                  "<svg class=\"map\" viewBox=\"0 0 %.0f %.0f\" role=\"img\" "
                  "aria-label=\"The level from above\">\n",
                  fh_map_size(view).x, fh_map_size(view).z);
    draw_solids(view);
    draw_areas(view);
}
