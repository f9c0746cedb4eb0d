#include "server/connection/addresses.h"

#include "shared/base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool fh_host_is_public(const char *host) {
    char *rest = NULL;
    unsigned long first = strtoul(host, &rest, 10);
    if (rest == host || *rest != '.') {
        return false;
    }
    unsigned long second = strtoul(rest + 1, NULL, 10);
    return first != 10 && first != 127 && !(first == 172 && second / 16 == 1) &&
           !(first == 192 && second == 168) && !(first == 169 && second == 254);
}

int fh_places_for_address(const char *host, int max_players, int max_players_per_address) {
    int limit = max_players_per_address;
    if (limit < 0) {
        limit = fh_host_is_public(host) ? FH_PLAYERS_A_PUBLIC_ADDRESS : 0;
    }
    return limit > 0 && limit < max_players ? limit : max_players;
}

fh_rate fh_connection_rate(int places) {
    return (fh_rate){FH_CONNECTIONS_A_SECOND, FH_SPARE_CONNECTIONS + 2 * places};
}

uint64_t fh_address_hash(const char *host) {
    return fh_hash_bytes(FH_HASH_START, (const uint8_t *)host, strlen(host));
}

static double clear_at(const fh_address_limits *limits) {
    return fmax(fh_bucket_full_at(&limits->connections), fh_bucket_full_at(&limits->guesses));
}

fh_address_limits *fh_address_limits_of(fh_address_table *table, uint64_t address) {
    for (int i = 0; i < table->count; i++) {
        if (table->recent[i].address == address) {
            return &table->recent[i];
        }
    }
    fh_address_limits *place = table->recent;
    if (table->count < FH_MAX_REMEMBERED_ADDRESSES) {
        place += table->count++;
    } else {
        for (int i = 1; i < table->count; i++) {
            place = clear_at(&table->recent[i]) < clear_at(place) ? &table->recent[i] : place;
        }
    }
    *place = (fh_address_limits){.address = address};
    return place;
}
