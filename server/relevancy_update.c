/* Which pawns are in a player's view, and how much each deserves an update. */
#include "server/game/hooks.h"
#include "server/snapshot_builder.h"

/* A pawn's priority grows by this much a snapshot at the least and at the most. */
static const float least_weight = 0.2F, most_weight = 4;

/* Returns how many neighbours there are. Only those with a nearness may be seen. */
static int find_neighbours(fh_snapshot_builder *builder) {
    const fh_match_pawn *own = builder->player->server_pawn;
    int count = fh_pawn_grid_near(&builder->server->grid, fh_game_viewpoint(builder->server, own),
                                  builder->neighbours);
    const fh_pawn_id *hidden = fh_game_hidden(own);
    for (int i = 0; i < count; i++) {
        int slot = builder->neighbours[i].slot;
        fh_pawn_id pawn = builder->server->summaries[slot].pawn;
        bool is_shown = pawn != 0 && !(hidden && hidden[slot] == pawn);
        builder->nearness[slot] = is_shown ? builder->neighbours[i].distance + 1 : 0;
    }
    builder->nearness[fh_slot_of(own->id)] = 0;
    return count;
}

static void weigh(const fh_server *server, fh_relevant_pawn *entry, float distance,
                  float snapshots) {
    float weight = server->def.near_distance / fh_max(distance, 0.01F);
    bool has_news = server->summaries[entry->slot].events_until > entry->events_from;
    entry->priority += snapshots * fh_clamp(weight, has_news ? 1 : least_weight, most_weight);
    entry->distance = distance;
}

/* False if there is no more need for the relevancy entry. */
static bool follow(fh_snapshot_builder *builder, fh_relevant_pawn *entry, float snapshots) {
    const fh_server *server = builder->server;
    float distance = builder->nearness[entry->slot] - 1;
    builder->nearness[entry->slot] = 0;
    fh_pawn_id pawn = server->summaries[entry->slot].pawn;
    bool is_new = entry->leaving || entry->pawn != pawn;
    if (distance < 0 || (is_new && distance > server->def.view_distance)) {
        entry->since = entry->leaving ? entry->since : server->sequence;
        entry->leaving = true;
        return entry->told;
    }
    if (is_new) {
        bool told = entry->told;
        *entry = fh_relevant_pawn_begin(pawn, server->sequence, server->tick);
        entry->told = told;
    }
    weigh(server, entry, distance, snapshots);
    return true;
}

void fh_relevancy_update(fh_snapshot_builder *builder) {
    const fh_server *server = builder->server;
    fh_relevancy *relevancy = &builder->player->relevancy;
    float snapshots = (float)(server->sequence - builder->player->sent_sequence);
    int neighbours = find_neighbours(builder);

    fh_relevant_pawn *relevant = relevancy->relevant.items;
    int kept = 0;
    for (int i = 0; i < relevancy->relevant.count; i++) {
        if (follow(builder, &relevant[i], snapshots) && kept++ != i) {
            relevant[kept - 1] = relevant[i];
        }
    }
    relevancy->relevant.count = kept;

    int newcomers = 0;
    for (int i = 0; i < neighbours; i++) {
        fh_neighbour near = builder->neighbours[i];
        if (builder->nearness[near.slot] > 0 && near.distance <= server->def.view_distance) {
            fh_relevant_pawn *entry = &builder->newcomers[newcomers++];
            *entry = fh_relevant_pawn_begin(server->summaries[near.slot].pawn, server->sequence,
                                            server->tick);
            weigh(server, entry, near.distance, 1);
        }
        builder->nearness[near.slot] = 0;
    }
    if (newcomers > 0) {
        /* Without the memory, they are newcomers again in the next snapshot. */
        (void)fh_relevancy_add(relevancy, builder->newcomers, newcomers);
    }
}
