#include "client/neighbours.h"

#include "shared/base/hash.h"

#include <string.h>

/* For the step that is `ahead` ticks after that of the remote's snapshot. */
static const fh_command *command_of(const fh_predicted_remote *remote, fh_tick ahead) {
    int count = remote->coming_count;
    if (count == 0) {
        return &remote->command;
    }
    return &remote->coming[ahead < (fh_tick)count ? ahead : (fh_tick)count - 1];
}

bool fh_neighbours_make_room(fh_neighbours *neighbours, const fh_kept_snapshot *snapshot,
                             fh_arena *arena) {
    if (snapshot->summary.predicted_count == 0) {
        return true;
    }
    if (!neighbours->told) {
        neighbours->told = fh_arena_take(arena, FH_MAX_PREDICTED_REMOTES, sizeof *neighbours->told);
    }
    if (neighbours->told && !neighbours->pawns) {
        neighbours->pawns =
            fh_arena_take(arena, FH_MAX_PREDICTED_REMOTES, sizeof *neighbours->pawns);
    }
    return neighbours->pawns != NULL;
}

size_t fh_neighbours_bytes(const fh_neighbours *neighbours) {
    const size_t each = sizeof *neighbours->told + sizeof *neighbours->pawns;
    return neighbours->pawns ? FH_MAX_PREDICTED_REMOTES * each : 0;
}

void fh_neighbours_restore(fh_neighbours *neighbours, const fh_kept_snapshot *snapshot) {
    fh_sim_pawn *pawns = neighbours->pawns;
    neighbours->tick = snapshot->summary.tick;
    neighbours->are_redacted = snapshot->are_remotes_redacted;
    neighbours->count = snapshot->summary.predicted_count;
    for (int i = 0; i < neighbours->count; i++) {
        const fh_predicted_remote *remote = fh_kept_remote(snapshot, i);
        neighbours->told[i] = *remote;
        pawns[i].id = remote->pawn;
        pawns[i].state = pawns[i].previous = remote->state;
        pawns[i].command = remote->command;
    }
}

void fh_neighbour_supply(const fh_neighbours *neighbours, int index, fh_tick tick,
                         fh_sim_pawn *pawn) {
    pawn->command = *command_of(&neighbours->told[index], tick - neighbours->tick);
    if (neighbours->are_redacted) {
        fh_assume_secrets(&neighbours->codecs->redaction, &pawn->state);
    }
}

void fh_neighbour_stepped(const fh_neighbours *neighbours, int index, fh_sim_pawn *pawn) {
    if (neighbours->are_redacted) {
        const fh_redaction *redaction = &neighbours->codecs->redaction;
        fh_discard_guesses(redaction, &neighbours->told[index].state, &pawn->previous);
        fh_discard_guesses(redaction, &neighbours->told[index].state, &pawn->state);
    }
}

static uint64_t hash_of(const fh_neighbours *neighbours, fh_pawn_id pawn, const fh_state *state) {
    return fh_hash_add(fh_words_hash(neighbours->codecs->state.layout, state->words), pawn);
}

uint64_t fh_neighbours_hash(const fh_neighbours *neighbours) {
    const fh_sim_pawn *pawns = neighbours->pawns;
    uint64_t hash = 0;
    for (int i = 0; i < neighbours->count; i++) {
        hash += hash_of(neighbours, pawns[i].id, &pawns[i].state);
    }
    return hash;
}

/* Whether the remote, as told at `tick`, goes on to have the commands that are assumed for it. */
static bool has_assumed_commands(const fh_neighbours *neighbours, const fh_predicted_remote *remote,
                                 fh_tick tick) {
    int at = 0;
    while (at < neighbours->count && neighbours->told[at].pawn != remote->pawn) {
        at++;
    }
    bool is_same = at < neighbours->count;
    for (fh_tick ahead = 0; is_same && ahead < FH_MAX_COMING_COMMANDS; ahead++) {
        is_same = memcmp(command_of(remote, ahead),
                         command_of(&neighbours->told[at], tick + ahead - neighbours->tick),
                         fh_delta_bytes(&neighbours->codecs->command)) == 0;
    }
    return is_same;
}

bool fh_neighbours_match(const fh_neighbours *neighbours, const fh_kept_snapshot *snapshot,
                         uint64_t hash) {
    for (int i = 0; i < snapshot->summary.predicted_count; i++) {
        const fh_predicted_remote *remote = fh_kept_remote(snapshot, i);
        if (!has_assumed_commands(neighbours, remote, snapshot->summary.tick)) {
            return false;
        }
        hash -= hash_of(neighbours, remote->pawn, &remote->state);
    }
    return hash == 0;
}
