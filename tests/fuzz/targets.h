/* A target for each parser. `make fuzz` runs them under libFuzzer, and `make test` runs them on
 * their seeds and on each input that once failed. */
#ifndef FH_TESTS_FUZZ_TARGETS_H
#define FH_TESTS_FUZZ_TARGETS_H

#include <foothold/level.h>
#include <foothold/mover.h>

typedef void fh_seed_sink(const void *bytes, size_t size);

typedef struct fh_fuzz_target {
    const char *name;
    /* Returns whether the input was taken as sound. A broken promise aborts. */
    bool (*run)(const uint8_t *bytes, size_t size);
    /* Gives sound inputs to start from. */
    void (*seed)(fh_seed_sink *sink);
} fh_fuzz_target;

extern const fh_fuzz_target fh_fuzz_level_json, fh_fuzz_level_cooked, fh_fuzz_map, fh_fuzz_obj,
    fh_fuzz_replay, fh_fuzz_config, fh_fuzz_token, fh_fuzz_to_server, fh_fuzz_to_client,
    fh_fuzz_decoders, fh_fuzz_wire, fh_fuzz_stun, fh_fuzz_dtls, fh_fuzz_sctp, fh_fuzz_websocket,
    fh_fuzz_http;

/* It ends with NULL. */
extern const fh_fuzz_target *const fh_fuzz_targets[];

/* Unlike assert, it cannot be compiled out. */
#define fh_fuzz_require(condition) fh_fuzz_check(condition, #condition, __FILE__, __LINE__)
void fh_fuzz_check(bool holds, const char *condition, const char *file, int line);
/* A refusal must say why, in one printable line. Returns `succeeded`. */
bool fh_fuzz_outcome(bool succeeded, const fh_error *error);

/* With a NUL after the last byte; give it to free(). */
char *fh_fuzz_text(const uint8_t *bytes, size_t size);
/* A file of this process's own that does not exist yet. */
const char *fh_fuzz_scratch_path(void);
void fh_fuzz_remove_scratch(void);

/* Made once, since registering them takes longer than most executions. */
const fh_rules *fh_fuzz_built_in_rules(void);

/* Small, with one of everything. */
extern const char fh_fuzz_sample_level_text[];
fh_level *fh_fuzz_parse_level(const void *text, size_t size, fh_error *error);
const fh_level *fh_fuzz_sample_level(void);

#endif
