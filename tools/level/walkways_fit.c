/* Shaping suggested guides so that no two overlap. Each first gets its walkway, or as much of it as
 * is free. Then all their run-ups grow together, so that neighbours share a landing evenly. */
#include "shared/base/report.h"
#include "shared/level/region.h"
#include "tools/level/walkways.h"

#include <stdlib.h>
#include <string.h>

#define GROWTH 0.25
/* A pawn is inside a guide while any of it touches, so a slimmer guide still holds it. */
#define SLIM_HEADROOM 0.3
#define SLIM_INSET 0.25
#define MOST_TRIMMED 0.35 /* of a walkway's length, at each end */

typedef struct fit {
    fh_corridor corridor;
    double from, to;
    fh_arena arena; /* holds the regions */
    const fh_region *regions;
    int region_count;
    fh_box bounds;
} fit;

typedef struct fitter {
    fit *fits; /* of the suggested guides, and then of the level's */
    int count;
    const fh_suggested_guide *found;
    fh_error *error;
} fitter;

bool fh_shape_guide(fh_suggested_guide *found, fh_corridor corridor, double from, double to,
                    fh_arena *arena, fh_error *error) {
    fh_guide_def *guide = &found->guide;
    if (found->walkway.is_curved) {
        return fh_guide_along(&found->walkway.path, from, to, corridor, arena, guide, error);
    }
    fh_dvec ends[2];
    fh_polyline_resample(&found->walkway.path, from, to, 2, ends);
    fh_shape_def box = fh_corridor_box(corridor, ends[0], ends[1]);
    memcpy(guide->position, box.position, sizeof box.position);
    memcpy(guide->rotation, box.rotation, sizeof box.rotation);
    memset(box.position, 0, sizeof box.position);
    memset(box.rotation, 0, sizeof box.rotation);
    guide->shapes = fh_arena_copy(arena, &box, 1, sizeof box);
    guide->shape_count = 1;
    return guide->shapes || fh_fail_memory(error);
}

static void set_regions(fit *f, const fh_region *regions, int count) {
    f->regions = regions;
    f->region_count = count;
    f->bounds = fh_box_empty();
    for (int i = 0; i < count; i++) {
        f->bounds = fh_box_union(
            f->bounds, fh_box_around(regions[i].centre, fh_region_reach(&regions[i], 0.01F)));
    }
}

static bool overlap(const fit *a, const fit *b) {
    for (int i = 0; fh_boxes_touch(a->bounds, b->bounds) && i < a->region_count; i++) {
        for (int k = 0; k < b->region_count; k++) {
            if (fh_regions_overlap(&a->regions[i], &b->regions[k])) {
                return true;
            }
        }
    }
    return false;
}

/* Gives a guide that shape, unless it would overlap another. */
static bool try_fit(const fitter *f, int index, fh_corridor corridor, double from, double to) {
    fit tried = {corridor, from, to};
    fh_suggested_guide shaped = f->found[index];
    fh_guide cooked = {0};
    bool ok = fh_shape_guide(&shaped, corridor, from, to, &tried.arena, f->error) &&
              fh_guide_cook(&shaped.guide, &tried.arena, &cooked, f->error);
    set_regions(&tried, cooked.regions, cooked.region_count);
    bool is_free = ok;
    for (int i = 0; is_free && i < f->count; i++) {
        is_free = i == index || !overlap(&tried, &f->fits[i]);
    }
    fh_arena_free(is_free ? &f->fits[index].arena : &tried.arena);
    if (is_free) {
        f->fits[index] = tried;
    }
    return ok;
}

static bool place(const fitter *f, int index) {
    enum { TRIMS = 8, WAYS = 6 };
    const fh_walkway *way = &f->found[index].walkway;
    double length = fh_polyline_length(&way->path) - 2 * FH_LEAD_IN;
    const fh_corridor corridors[] = {
        {way->width, 0, FH_HEADROOM},
        {fmax(way->width - 2 * SLIM_INSET, way->width / 2), 0, SLIM_HEADROOM}};
    bool ok = true;
    /* Ever more is trimmed: from the start, from the end or from both, at full size or slim. */
    for (int i = 0; ok && !f->fits[index].regions && i < WAYS * (TRIMS + 1); i++) {
        int trims = i / WAYS;
        double trim = length * MOST_TRIMMED * trims / TRIMS;
        ok = try_fit(f, index, corridors[i % WAYS / 3], FH_LEAD_IN + (i % 3 != 0 ? trim : 0),
                     FH_LEAD_IN + length - (i % 3 != 1 ? trim : 0));
    }
    return ok;
}

static bool grow(const fitter *f, int index) {
    const fit *now = &f->fits[index];
    double length = fh_polyline_length(&f->found[index].walkway.path);
    return !now->regions ||
           (try_fit(f, index, now->corridor, fmax(now->from - GROWTH, 0), now->to) &&
            try_fit(f, index, now->corridor, now->from, fmin(now->to + GROWTH, length)));
}

bool fh_separate_guides(const fh_level *level, fh_list *found, fh_arena *arena, fh_error *error) {
    fh_suggested_guide *guides = found->items;
    int count = found->count;
    fitter f = {NULL, count + fh_level_describe(level).guide_count, guides, error};
    f.fits = fh_allocate(((size_t)f.count + 1) * sizeof *f.fits, error);
    if (!f.fits) {
        return false;
    }
    fh_guide_info own;
    for (int i = 0; fh_level_guide(level, i, &own); i++) {
        set_regions(&f.fits[count + i], own.regions, own.region_count);
    }
    bool ok = true;
    for (int round = 0; round <= (int)(FH_LEAD_IN / GROWTH); round++) {
        for (int i = 0; ok && i < count; i++) {
            ok = round == 0 ? place(&f, i) : grow(&f, i);
        }
    }
    found->count = 0;
    for (int i = 0; i < count; i++) {
        const fit *chosen = &f.fits[i];
        if (ok && chosen->regions) {
            ok = fh_shape_guide(&guides[i], chosen->corridor, chosen->from, chosen->to, arena,
                                error);
            guides[found->count++] = guides[i];
        }
        fh_arena_free(&f.fits[i].arena);
    }
    free(f.fits);
    return ok;
}
