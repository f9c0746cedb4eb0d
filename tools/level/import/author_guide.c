/* Guides: from boxes, from a chain of markers, or from a curve. */
#include "shared/base/limits.h"
#include "tools/level/import/author.h"
#include "tools/level/import/targets.h"

#include <stdio.h>
#include <string.h>

#define USUAL_WIDTH 2
#define NARROWEST 0.01
/* A curve may be drawn a little over the ground that it follows, or a little under it. */
#define BELOW_CURVE 0.5
#define ABOVE_CURVE 2

static bool is_taken(const fh_import *import, const char *name) {
    const fh_guide_def *guides = import->guides.items;
    for (int i = 0; i < import->guides.count; i++) {
        if (strcmp(guides[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

/* A copied guide keeps its name in an editor, and a level cannot hold two of a name. */
static const char *name_guide(fh_import *import, const char *wanted) {
    if (!*wanted || !is_taken(import, wanted)) {
        return wanted;
    }
    char name[FH_MAX_LABEL_BYTES + 1];
    const char *stem = fh_import_text(import, wanted, strlen(wanted), FH_MAX_LABEL_BYTES - 16);
    for (int number = import->guides.count + 1; stem; number++) {
        (void)snprintf(name, sizeof name, "%s %d", stem, number);
        if (!is_taken(import, name)) {
            return fh_arena_text(&import->arena, name);
        }
    }
    return NULL;
}

static bool keep(fh_import *import, const fh_level_entity *entity, fh_guide_def guide,
                 fh_error *error) {
    if (import->guides.count == FH_MAX_GUIDES) {
        return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d guides", FH_MAX_GUIDES);
    }
    guide.name = name_guide(import, entity->name);
    return guide.name ? fh_list_push(&import->guides, &guide, error) : fh_fail_memory(error);
}

static bool fit_boxes(fh_import *import, const fh_level_entity *entity, fh_guide_def *guide,
                      fh_error *error) {
    guide->shape_count = 0;
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        guide->shape_count++;
    }
    fh_shape_def *shapes =
        fh_arena_take(&import->arena, (size_t)guide->shape_count, sizeof *shapes);
    guide->shapes = shapes;
    bool ok = shapes || fh_fail_memory(error);
    for (const fh_piece *piece = entity->pieces; ok && piece; piece = piece->next) {
        ok = fh_fit_box(&piece->mesh, shapes++, error);
    }
    return ok;
}

/* A marker is a point that the spline must pass through, so a chain is not resampled. */
static bool add_boxes(fh_import *import, fh_level_entity *entity, const fh_polyline *chain,
                      fh_guide_def guide, fh_error *error) {
    if (!fit_boxes(import, entity, &guide, error)) {
        return false;
    }
    double yaw = entity->has_yaw ? entity->yaw : guide.shapes[0].rotation[1];
    if (!fh_property_numbers(entity, "yaw", 1, &yaw, error)) {
        return false;
    }
    fh_vec3 arrow = fh_turn(fh_vec(0, 0, -1), (float)remainder(yaw, 360));
    fh_dvec_store((fh_dvec){arrow.x, 0, arrow.z}, guide.arrow);
    if (chain->count > FH_MAX_SPLINE_POINTS) {
        fh_guide_def resampled = guide;
        if (!fh_guide_along(chain, 0, fh_polyline_length(chain), (fh_corridor){0}, &import->arena,
                            &resampled, error)) {
            return false;
        }
        guide.spline = resampled.spline;
        guide.spline_count = resampled.spline_count;
    } else if (chain->count > 0) {
        double *spline = fh_arena_take(&import->arena, (size_t)chain->count, sizeof(double[3]));
        if (!spline) {
            return fh_fail_memory(error);
        }
        for (int i = 0; i < chain->count; i++) {
            fh_dvec_store(chain->points[i], &spline[3 * i]);
        }
        guide.spline = spline;
        guide.spline_count = chain->count;
    }
    return keep(import, entity, guide, error);
}

static bool add_curves(fh_import *import, fh_level_entity *entity, const fh_polyline *curves,
                       fh_guide_def guide, fh_error *error) {
    fh_corridor corridor = {USUAL_WIDTH, BELOW_CURVE, ABOVE_CURVE};
    bool ok =
        fh_property_number(entity, "width", NARROWEST, FH_WORLD_EXTENT, &corridor.width, error);
    for (const fh_polyline *curve = curves; ok && curve; curve = curve->next) {
        ok = fh_guide_along(curve, 0, fh_polyline_length(curve), corridor, &import->arena, &guide,
                            error) &&
             keep(import, entity, guide, error);
    }
    return ok;
}

bool fh_author_guides(fh_import *import, fh_level_entity *entity, fh_error *error) {
    fh_guide_def guide = fh_guide_defaults();
    fh_target_chain chain;
    if (!fh_property_number(entity, "snap_angle", 0, 90, &guide.snap_angle, error) ||
        !fh_property_flag(entity, "enabled", &guide.enabled, error) ||
        !fh_follow_targets(import, entity, &chain, error)) {
        return false;
    }
    const fh_polyline *curves = entity->curves ? entity->curves : &chain.line;
    if (!entity->pieces && curves->count > 1) {
        return add_curves(import, entity, curves, guide, error);
    }
    /* An even cube has no longer side, so without an axis it is hardly what was meant. */
    bool is_lost =
        entity->may_be_lost_curve && curves->count == 0 && !fh_property_peek(entity, "yaw");
    if (!entity->pieces || (is_lost && fh_dlength(entity->position) == 0)) {
        fh_import_warn(import, entity->place, "skipped, because it has no shape%s",
                       is_lost ? ". " FH_LOST_CURVE_HINT : ", and no curve that runs in one line");
        return true;
    }
    if (is_lost) {
        fh_import_warn(import, entity->place,
                       "it is an empty, so it is a cube. " FH_LOST_CURVE_HINT);
    }
    return add_boxes(import, entity, curves, guide, error);
}
