#include "server/rations.h"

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

uint64_t fh_caller_address(const char *host) {
    return fh_hash_bytes(FH_HASH_START, (const uint8_t *)host, strlen(host));
}

static double clear_at(const fh_caller *caller) {
    return fmax(fh_bucket_full_at(&caller->connections), fh_bucket_full_at(&caller->guesses));
}

fh_caller *fh_caller_at(fh_callers *callers, uint64_t address) {
    for (int i = 0; i < callers->count; i++) {
        if (callers->recent[i].address == address) {
            return &callers->recent[i];
        }
    }
    fh_caller *place = callers->recent;
    if (callers->count < FH_MAX_REMEMBERED_ADDRESSES) {
        place += callers->count++;
    } else {
        for (int i = 1; i < callers->count; i++) {
            place = clear_at(&callers->recent[i]) < clear_at(place) ? &callers->recent[i] : place;
        }
    }
    *place = (fh_caller){.address = address};
    return place;
}
