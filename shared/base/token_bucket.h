/* A token bucket: it fills at a steady rate up to its size, and whoever acts pays from it. A token
 * is a byte, a message or an attempt. Spending may overdraw it, which a later refill repays. */
#ifndef FH_BASE_TOKEN_BUCKET_H
#define FH_BASE_TOKEN_BUCKET_H

#include <math.h>
#include <stdbool.h>

typedef struct fh_rate {
    double a_second, burst;
} fh_rate;

/* Zeroed, it is full at its first refill. Times are seconds. */
typedef struct fh_token_bucket {
    double tokens, filled_at;
    fh_rate rate; /* of the last refill; zero before the first */
} fh_token_bucket;

/* Returns the tokens that it then holds. */
static inline double fh_bucket_refill(fh_token_bucket *bucket, fh_rate rate, double now) {
    bool is_new = bucket->rate.burst == 0;
    double earned = is_new ? rate.burst : (now - bucket->filled_at) * rate.a_second;
    *bucket = (fh_token_bucket){fmin(bucket->tokens + earned, rate.burst), now, rate};
    return bucket->tokens;
}

/* When it will be full again, if nothing more is taken. */
static inline double fh_bucket_full_at(const fh_token_bucket *bucket) {
    double lacking = bucket->rate.burst - bucket->tokens;
    return lacking > 0 ? bucket->filled_at + lacking / bucket->rate.a_second : 0;
}

/* Whether it holds a whole token. The last must not be lost to rounding. */
static inline bool fh_bucket_has(fh_token_bucket *bucket, fh_rate rate, double now) {
    return fh_bucket_refill(bucket, rate, now) >= 1 - 1e-3;
}

/* False, taking nothing, if it does not. */
static inline bool fh_bucket_take(fh_token_bucket *bucket, fh_rate rate, double now) {
    bool has = fh_bucket_has(bucket, rate, now);
    bucket->tokens -= has;
    return has;
}

#endif
