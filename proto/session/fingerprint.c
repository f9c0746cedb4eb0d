#include "proto/session/fingerprint.h"

#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"

#include <string.h>

bool fh_fingerprint_take(fh_fingerprint *fingerprint, const fh_rules *rules,
                         const char *game_version, fh_error *error) {
    const fh_game *game = fh_rules_game(rules);
    size_t length = game_version ? strlen(game_version) : 0;
    if (length > FH_MAX_GAME_VERSION_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "game_version is longer than %d bytes",
                       FH_MAX_GAME_VERSION_BYTES);
    }
    *fingerprint = (fh_fingerprint){.types = FH_HASH_START};
    if (length > 0) {
        memcpy(fingerprint->game_version, game_version, length + 1);
    } else if (game->name) {
        (void)snprintf(fingerprint->game_version, sizeof fingerprint->game_version, "%s %s",
                       game->name, game->version);
    }
    fh_manifest_line line;
    for (int i = 0; fh_rules_manifest(rules, i, &line); i++) {
        uint64_t hash = fh_hash_bytes(fingerprint->types, line.kind, strlen(line.kind));
        fingerprint->types =
            fh_hash_add(fh_hash_bytes(hash, line.name, strlen(line.name)), line.hash);
    }
    return fh_simulation_hash(&fingerprint->simulation, error);
}

fh_reason fh_fingerprint_compare(const fh_fingerprint *a, const fh_fingerprint *b) {
    if (strcmp(a->game_version, b->game_version) != 0) {
        return FH_REASON_GAME_VERSION;
    }
    if (a->types != b->types) {
        return FH_REASON_TYPES;
    }
    return a->simulation == b->simulation ? FH_REASON_NONE : FH_REASON_SIMULATION;
}

typedef struct manifest {
    fh_manifest_line lines[FH_MAX_MANIFEST_LINES];
    int count;
} manifest;

static void list_rules(const fh_rules *rules, manifest *list) {
    list->count = 0;
    while (list->count < FH_MAX_MANIFEST_LINES &&
           fh_rules_manifest(rules, list->count, &list->lines[list->count])) {
        list->count++;
    }
}

void fh_manifest_write(fh_byte_writer *writer, const fh_fingerprint *fingerprint,
                       const fh_rules *rules) {
    manifest list;
    list_rules(rules, &list);
    fh_put_text(writer, fingerprint->game_version);
    fh_put_uint(writer, (uint64_t)list.count);
    for (int i = 0; i < list.count; i++) {
        fh_put_text(writer, list.lines[i].kind);
        fh_put_text(writer, list.lines[i].name);
        fh_put_uint(writer, list.lines[i].hash);
    }
}

static int find_line(const manifest *list, const fh_manifest_line *line) {
    for (int i = 0; i < list->count; i++) {
        if (!strcmp(list->lines[i].kind, line->kind) && !strcmp(list->lines[i].name, line->name)) {
            return i;
        }
    }
    return -1;
}

static bool say(fh_error *difference, const fh_manifest_line *line, const char *how) {
    fh_error_set(difference, FH_ERROR_REFUSED, "the %s \"%s\" %s", line->kind, line->name, how);
    return true;
}

static bool find_extra(const manifest *list, const manifest *other, const char *how,
                       fh_error *difference) {
    for (int i = 0; i < list->count; i++) {
        if (find_line(other, &list->lines[i]) < 0) {
            return say(difference, &list->lines[i], how);
        }
    }
    return false;
}

static bool find_unlike(const manifest *ours, const manifest *theirs, fh_error *difference) {
    for (int i = 0; i < ours->count; i++) {
        if (find_line(theirs, &ours->lines[i]) != i) {
            return say(difference, &ours->lines[i], "is registered in another order on the server");
        }
        if (theirs->lines[i].hash != ours->lines[i].hash) {
            return say(difference, &ours->lines[i], "is defined differently on the server");
        }
    }
    return false;
}

static bool find_other_game(const manifest *theirs, const char *ours, fh_error *difference) {
    const fh_manifest_line *last = theirs->count > 0 ? &theirs->lines[theirs->count - 1] : NULL;
    const char *name = last && !strcmp(last->kind, FH_MANIFEST_GAME) ? last->name : NULL;
    if (name && (!ours || strcmp(name, ours) != 0)) {
        fh_error_set(difference, FH_ERROR_REFUSED,
                     "the server plays \"%s\"; get that game from its makers, and start this "
                     "client with --game and the game's file",
                     name);
        return true;
    }
    if (ours && !name) {
        fh_error_set(difference, FH_ERROR_REFUSED,
                     "the server does not play \"%s\"; join it without --game", ours);
    }
    return ours && !name;
}

bool fh_manifest_explain(const uint8_t *bytes, size_t size, const fh_fingerprint *fingerprint,
                         const fh_rules *rules, fh_error *difference) {
    fh_byte_reader reader = {.at = bytes, .left = size};
    const char *version = fh_get_text(&reader, FH_MAX_GAME_VERSION_BYTES);
    manifest theirs = {.count = fh_get_count(&reader, FH_MAX_MANIFEST_LINES)};
    for (int i = 0; i < theirs.count; i++) {
        theirs.lines[i].kind = fh_get_text(&reader, FH_MAX_LABEL_BYTES);
        theirs.lines[i].name = fh_get_text(&reader, FH_MAX_LABEL_BYTES);
        theirs.lines[i].hash = fh_get_uint(&reader, UINT64_MAX);
    }
    if (reader.failed || reader.left > 0) {
        return false;
    }
    if (find_other_game(&theirs, fh_rules_game(rules)->name, difference)) {
        return true;
    }
    if (strcmp(version, fingerprint->game_version) != 0) {
        fh_error_set(difference, FH_ERROR_REFUSED, "the server has \"%s\" and this client \"%s\"",
                     version, fingerprint->game_version);
        return true;
    }
    manifest ours;
    list_rules(rules, &ours);
    return find_extra(&theirs, &ours, "is registered only on the server", difference) ||
           find_extra(&ours, &theirs, "is registered only on this client", difference) ||
           find_unlike(&ours, &theirs, difference);
}
