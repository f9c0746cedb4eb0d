#include "client/source/offline.h"

#include "client/source/reload.h"
#include "platform/platform.h"
#include "shared/base/suggest.h"

#include <foothold/parts.h>
#include <foothold/solo.h>
#include <stdlib.h>
#include <string.h>

typedef struct fh_offline {
    fh_session_source source;
    fh_solo *solo;
    fh_pawn_id pawn;
    fh_tick earlier_ticks; /* played before the last reload */
} fh_offline;

/* ---- The standalone back end as a session source ---- */

static fh_tick ticks_played(const fh_offline *offline) {
    return offline->earlier_ticks + (offline->solo ? fh_world_tick(offline->source.world) : 0);
}

static void update(fh_session_source *source, double now) {
    fh_offline *offline = (fh_offline *)source;
    (void)fh_solo_input(offline->solo, offline->pawn, &source->input, NULL);
    fh_solo_update(offline->solo, now);
    source->seconds_played = (double)ticks_played(offline) / fh_world_tick_rate(source->world);
    source->pawn_count = fh_solo_view(offline->solo, source->pawns, 1);
    source->pawns->name = source->options->name;
    for (fh_event event; fh_solo_next_event(offline->solo, &event);) {
        fh_source_take_event(source, &event);
    }
}

static bool solid(const fh_session_source *source, fh_solid_id id, fh_solid_info *info) {
    return fh_solo_solid(((const fh_offline *)source)->solo, id, info);
}

static void wait_for_tick(fh_session_source *source) {
    fh_sleep(1.0 / fh_world_tick_rate(source->world));
}

static void stop(fh_session_source *source) {
    if (source->world) {
        fh_report_large(source->report->json, "ticks", ticks_played((fh_offline *)source));
    }
    fh_solo_destroy(((fh_offline *)source)->solo);
}

static fh_handle give_order(fh_session_source *source, const fh_order *order, fh_error *error) {
    const fh_offline *offline = (fh_offline *)source;
    return fh_solo_order(offline->solo, offline->pawn, 0, order, error);
}

static bool set(fh_session_source *source, fh_setting setting, fh_error *error) {
    return fh_world_set(fh_solo_world(((fh_offline *)source)->solo), 0, 0, setting, error);
}

/* At `place`, or with NULL at the first spawn. On failure the old world stays. */
static bool enter(fh_offline *offline, const fh_level *level, const fh_place *place,
                  fh_error *error) {
    fh_session_source *source = &offline->source;
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    def.settings = source->options->settings.items;
    def.setting_count = source->options->settings.count;
    def.hooks = source->hooks;
    def.logger = source->report->logger;
    fh_solo *solo = fh_solo_create(&def, error);
    if (!solo) {
        return false;
    }
    fh_place spawn = place ? *place : fh_world_spawn(fh_solo_world(solo), 0);
    fh_pawn_id pawn = fh_solo_spawn(solo, spawn.position, spawn.yaw, error);
    if (!pawn) {
        fh_solo_destroy(solo);
        return false;
    }
    offline->earlier_ticks = ticks_played(offline);
    fh_solo_destroy(offline->solo);
    offline->solo = solo;
    offline->pawn = pawn;
    source->world = fh_solo_world(solo);
    source->level = fh_world_level(source->world);
    return true;
}

static bool change_level(fh_session_source *source, const fh_level *level, fh_error *error) {
    return enter((fh_offline *)source, level, NULL, error);
}

/* A mode that is queued starts in the tick after its order. */
static void settle(fh_session_source *source) {
    const fh_offline *offline = (fh_offline *)source;
    (void)fh_solo_input(offline->solo, offline->pawn, &source->input, NULL);
    fh_solo_tick(offline->solo);
    fh_solo_tick(offline->solo);
}

static bool start(fh_session_source *source, fh_error *error) {
    const char *start_at = source->options->start_at;
    fh_level *level = fh_offline_load_level(source, error);
    fh_place place = {0};
    bool has_started = level &&
                       (!start_at || fh_offline_find_start(level, start_at, &place, error)) &&
                       enter((fh_offline *)source, level, start_at ? &place : NULL, error);
    fh_level_destroy(level);
    return has_started;
}

const fh_source_kind fh_offline_kind = {.size = sizeof(fh_offline),
                                        .open = start,
                                        .update = update,
                                        .solid = solid,
                                        .wait = wait_for_tick,
                                        .close = stop,
                                        .order = give_order,
                                        .set = set,
                                        .change_level = change_level,
                                        .settle = settle};

/* ---- Places in the level ---- */

static bool parse_coordinates(const char *text, fh_place *place) {
    double numbers[4] = {0};
    for (int count = 1; count <= FH_COUNT(numbers); count++) {
        char *end = NULL;
        numbers[count - 1] = strtod(text, &end);
        if (end == text || !(fabs(numbers[count - 1]) <= FH_WORLD_EXTENT)) {
            return false;
        }
        if (*end != ',') {
            place->position = fh_point_at(numbers[0], numbers[1], numbers[2]);
            place->yaw = (float)numbers[3];
            return count >= 3 && *end == '\0';
        }
        text = end + 1;
    }
    return false;
}

bool fh_offline_find_start(const fh_level *level, const char *text, fh_place *place,
                           fh_error *error) {
    fh_suggestion suggestion = fh_suggest_for(text);
    const fh_place *marker = NULL;
    for (int i = 0; (marker = fh_level_marker(level, i)); i++) {
        if (strcmp(marker->label.name, text) == 0) {
            *place = *marker;
            return true;
        }
        fh_suggest(&suggestion, marker->label.name);
    }
    return parse_coordinates(text, place) ||
           fh_fail(error, FH_ERROR_INVALID, "--at: \"%.60s\" is neither a marker nor X,Y,Z%s", text,
                   suggestion.hint);
}

/* ---- Getting about ---- */

static void apply(fh_session_source *source, const fh_effect *effect, const void *data) {
    (void)source->kind->order(source, &(fh_order){.effect = effect, .data = data}, NULL);
}

void fh_offline_teleport(fh_session_source *source, fh_place place) {
    apply(source, &fh_effect_teleport, &(fh_teleport){place.position, true, place.yaw});
}

void fh_offline_resume(fh_session_source *source, const fh_pawn *before) {
    fh_offline_teleport(source, (fh_place){.position = before->position, .yaw = before->yaw});
    apply(source, &fh_effect_velocity, &(fh_impulse){before->velocity});
    if (before->mode == &fh_mode_flying) {
        apply(source, &fh_effect_queue_mode, &(fh_mode_choice){&fh_mode_flying});
    }
}

fh_place fh_offline_tour(fh_session_source *source) {
    int next = source->places_toured++, markers = fh_level_describe(source->level).marker_count;
    fh_place place = markers > 0 ? *fh_level_marker(source->level, next % markers)
                                 : fh_world_spawn(source->world, (uint32_t)next);
    fh_offline_teleport(source, place);
    return place;
}

bool fh_offline_toggle_flight(fh_session_source *source) {
    bool is_flying = source->pawns->mode == &fh_mode_flying;
    apply(source, &fh_effect_queue_mode,
          &(fh_mode_choice){is_flying ? &fh_mode_falling : &fh_mode_flying});
    return !is_flying;
}
