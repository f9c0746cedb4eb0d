#include "server/rations.h"

#include "shared/base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool fh_ration_has(const fh_ration *ration, fh_rate rate, double now) {
    double owed = (ration->full_at - now) * rate.a_second;
    return owed <= rate.burst - 1 + 1e-3; /* the last must not be lost to rounding */
}

bool fh_ration_take(fh_ration *ration, fh_rate rate, double now) {
    if (!fh_ration_has(ration, rate, now)) {
        return false;
    }
    ration->full_at = fmax(ration->full_at, now) + 1 / rate.a_second;
    return true;
}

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
    return fmax(caller->connections.full_at, caller->guesses.full_at);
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
