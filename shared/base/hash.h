/* A 64-bit hash and a seeded generator, the same on every platform. Neither is cryptographic. */
#ifndef FH_BASE_HASH_H
#define FH_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define FH_HASH_START UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t fh_scramble(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

static inline uint64_t fh_hash_add(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9FB21C651E98DF25);
    return hash ^ hash >> 29;
}

static inline uint64_t fh_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = fh_hash_add(hash, ((const uint8_t *)bytes)[i]);
    }
    return fh_hash_add(hash, size);
}

typedef struct fh_random {
    uint64_t state;
} fh_random;

/* Each stream of a seed is a sequence of its own. */
static inline fh_random fh_random_from(uint64_t seed, uint64_t stream) {
    return (fh_random){fh_scramble(fh_scramble(seed + FH_HASH_START) + stream)};
}

static inline uint64_t fh_random_next(fh_random *random) {
    random->state += FH_HASH_START;
    return fh_scramble(random->state);
}

/* From 0 up to but not including `count`. */
static inline int fh_random_below(fh_random *random, int count) {
    return (int)((fh_random_next(random) >> 32) * (uint64_t)count >> 32);
}

static inline double fh_random_between(fh_random *random, double low, double high) {
    return low + (high - low) * ((double)(fh_random_next(random) >> 11) * 0x1p-53);
}

#endif
