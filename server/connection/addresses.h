/* Rate limits on the addresses that have connected lately. */
#ifndef FH_CONNECTION_ADDRESSES_H
#define FH_CONNECTION_ADDRESSES_H

#include "shared/base/limits.h"
#include "shared/base/token_bucket.h"

#include <foothold/base.h>

typedef struct fh_address_limits {
    uint64_t address; /* a hash of its text */
    fh_token_bucket connections, guesses;
} fh_address_limits;

typedef struct fh_address_table {
    fh_address_limits recent[FH_MAX_REMEMBERED_ADDRESSES];
    int count;
} fh_address_table;

/* Whether it is an IPv4 address outside the ranges kept for loopback and private networks. */
bool fh_host_is_public(const char *host);
/* How many may play from it. The numbers are those of fh_server_def. */
int fh_places_for_address(const char *host, int max_players, int max_players_per_address);
/* All the players that an address may have can come at once, and come back once. */
fh_rate fh_connection_rate(int places);
uint64_t fh_address_hash(const char *host);
/* A new one takes the place of the one that owes least. Valid until the next call. */
fh_address_limits *fh_address_limits_of(fh_address_table *table, uint64_t address);

#endif
