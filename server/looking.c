/* Which pawns are in a player's view, and how much each deserves an update. */
#include "server/composer.h"
#include "server/game/hooks.h"

/* A pawn's priority grows by this much a frame at the least and at the most. */
static const float least_weight = 0.2F, most_weight = 4;

/* Returns how many neighbours there are. Only those with a nearness may be seen. */
static int find_neighbours(fh_composer *composer) {
    const fh_actor *own = composer->player->actor;
    int count = fh_pawn_grid_near(&composer->server->grid, fh_game_viewpoint(composer->server, own),
                                  composer->neighbours);
    const fh_pawn_id *hidden = fh_game_hidden(own);
    for (int i = 0; i < count; i++) {
        int slot = composer->neighbours[i].slot;
        fh_pawn_id pawn = composer->server->sights[slot].pawn;
        bool is_shown = pawn != 0 && !(hidden && hidden[slot] == pawn);
        composer->nearness[slot] = is_shown ? composer->neighbours[i].distance + 1 : 0;
    }
    composer->nearness[fh_slot_of(own->id)] = 0;
    return count;
}

static void weigh(const fh_server *server, fh_watch *watch, float distance, float frames) {
    float weight = server->def.near_distance / fh_max(distance, 0.01F);
    bool has_news = server->sights[watch->slot].events_until > watch->events_from;
    watch->priority += frames * fh_clamp(weight, has_news ? 1 : least_weight, most_weight);
    watch->distance = distance;
}

/* False if there is no more need for the watch. */
static bool follow(fh_composer *composer, fh_watch *watch, float frames) {
    const fh_server *server = composer->server;
    float distance = composer->nearness[watch->slot] - 1;
    composer->nearness[watch->slot] = 0;
    fh_pawn_id pawn = server->sights[watch->slot].pawn;
    bool is_new = watch->leaving || watch->pawn != pawn;
    if (distance < 0 || (is_new && distance > server->def.view_distance)) {
        watch->since = watch->leaving ? watch->since : server->frame;
        watch->leaving = true;
        return watch->told;
    }
    if (is_new) {
        bool told = watch->told;
        *watch = fh_watch_begin(pawn, server->frame, server->tick);
        watch->told = told;
    }
    weigh(server, watch, distance, frames);
    return true;
}

void fh_compose_look(fh_composer *composer) {
    const fh_server *server = composer->server;
    fh_interest *interest = &composer->player->interest;
    float frames = (float)(server->frame - composer->player->sent_frame);
    int neighbours = find_neighbours(composer);

    fh_watch *watches = interest->watches.items;
    int kept = 0;
    for (int i = 0; i < interest->watches.count; i++) {
        if (follow(composer, &watches[i], frames) && kept++ != i) {
            watches[kept - 1] = watches[i];
        }
    }
    interest->watches.count = kept;

    int newcomers = 0;
    for (int i = 0; i < neighbours; i++) {
        fh_neighbour near = composer->neighbours[i];
        if (composer->nearness[near.slot] > 0 && near.distance <= server->def.view_distance) {
            fh_watch *watch = &composer->newcomers[newcomers++];
            *watch = fh_watch_begin(server->sights[near.slot].pawn, server->frame, server->tick);
            weigh(server, watch, near.distance, 1);
        }
        composer->nearness[near.slot] = 0;
    }
    if (newcomers > 0) {
        /* Without the memory, they are newcomers again in the next frame. */
        (void)fh_interest_add(interest, composer->newcomers, newcomers);
    }
}
