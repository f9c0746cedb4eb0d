#include "client/app/venue/offline.h"

#include "proto/cli/files.h"
#include "proto/platform/platform.h"
#include "shared/base/suggest.h"
#include "shared/level/cooked.h"

#include <foothold/parts.h>
#include <foothold/solo.h>
#include <stdlib.h>
#include <string.h>

struct fh_offline {
    fh_venue venue;
    fh_solo *solo;
    fh_pawn_id pawn;
    int tour_stop;
};

static void update(fh_venue *venue, double now) {
    fh_offline *offline = (fh_offline *)venue;
    (void)fh_solo_input(offline->solo, offline->pawn, &venue->input, NULL);
    fh_solo_update(offline->solo, now);
    venue->seconds_played = (double)fh_world_tick(venue->world) / fh_world_tick_rate(venue->world);
    venue->pawn_count = fh_solo_view(offline->solo, venue->pawns, 1);
    venue->pawns->name = venue->options->name;
    for (fh_event event; fh_solo_next_event(offline->solo, &event);) {
        fh_tally_event(venue->tally, &event, venue->pawns);
    }
}

static bool solid(const fh_venue *venue, fh_solid_id id, fh_solid_info *info) {
    return fh_solo_solid(((const fh_offline *)venue)->solo, id, info);
}

static void wait_for_tick(fh_venue *venue) {
    fh_sleep(1.0 / fh_world_tick_rate(venue->world));
}

static void stop(fh_venue *venue) {
    if (venue->world) {
        fh_report_large(venue->tally->report, "ticks", fh_world_tick(venue->world));
    }
    fh_solo_destroy(((fh_offline *)venue)->solo);
}

static const fh_venue_kind kind = {update, solid, wait_for_tick, stop};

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

static bool find_place(const fh_level *level, const char *text, fh_place *place, fh_error *error) {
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

static bool start(fh_offline *offline, fh_error *error) {
    fh_venue *venue = &offline->venue;
    const fh_client_options *options = venue->options;
    fh_level *level = fh_load_level(options->level, error);
    if (!level) {
        return false;
    }
    (void)fh_level_warn(level, options->level ? venue->tally->logger : (fh_logger){0});
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    def.settings = options->settings.items;
    def.setting_count = options->settings.count;
    def.hooks = fh_venue_hooks(venue);
    def.logger = venue->tally->logger;
    offline->solo = fh_solo_create(&def, error);
    fh_level_destroy(level);
    if (!offline->solo) {
        return false;
    }
    venue->world = fh_solo_world(offline->solo);
    venue->level = fh_world_level(venue->world);
    fh_place place = fh_world_spawn(venue->world, 0);
    if (options->start_at && !find_place(venue->level, options->start_at, &place, error)) {
        return false;
    }
    offline->tour_stop = -1;
    offline->pawn = fh_solo_spawn(offline->solo, place.position, place.yaw, error);
    return offline->pawn != 0;
}

fh_venue *fh_offline_open(const fh_client_options *options, fh_tally *tally, fh_error *error) {
    fh_offline *offline = fh_venue_allocate(sizeof *offline, &kind, options, tally, error);
    if (offline && !start(offline, error)) {
        fh_venue_close(&offline->venue);
        return NULL;
    }
    return (fh_venue *)offline;
}

fh_offline *fh_venue_offline(fh_venue *venue) {
    return venue && venue->kind == &kind ? (fh_offline *)venue : NULL;
}

static void apply(fh_offline *offline, const fh_effect *effect, const void *data) {
    fh_order order = {.effect = effect, .data = data};
    (void)fh_solo_order(offline->solo, offline->pawn, 0, &order, NULL);
}

bool fh_offline_toggle_flight(fh_offline *offline) {
    fh_pawn pawn;
    bool is_flying =
        fh_solo_pawn(offline->solo, offline->pawn, &pawn) && pawn.mode == &fh_mode_flying;
    apply(offline, &fh_effect_queue_mode,
          &(fh_mode_choice){is_flying ? &fh_mode_falling : &fh_mode_flying});
    return !is_flying;
}

fh_place fh_offline_tour(fh_offline *offline) {
    const fh_cooked *cooked = fh_level_cooked(offline->venue.level);
    int count = cooked->marker_count > 0 ? cooked->marker_count : FH_MAX_SPAWNS;
    offline->tour_stop = (offline->tour_stop + 1) % count;
    fh_place place = cooked->marker_count > 0
                         ? cooked->markers[offline->tour_stop]
                         : fh_world_spawn(offline->venue.world, (uint32_t)offline->tour_stop);
    apply(offline, &fh_effect_teleport, &(fh_teleport){place.position, true, place.yaw});
    return place;
}
