#include "tests/fuzz/targets.h"

#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const fh_fuzz_target *const fh_fuzz_targets[] = {&fh_fuzz_level_json,
                                                 &fh_fuzz_level_cooked,
                                                 &fh_fuzz_map,
                                                 &fh_fuzz_obj,
                                                 &fh_fuzz_replay,
                                                 &fh_fuzz_config,
                                                 &fh_fuzz_token,
                                                 &fh_fuzz_to_server,
                                                 &fh_fuzz_to_client,
                                                 &fh_fuzz_decoders,
                                                 &fh_fuzz_wire,
                                                 &fh_fuzz_stun,
                                                 &fh_fuzz_dtls,
                                                 &fh_fuzz_sctp,
                                                 &fh_fuzz_websocket,
                                                 &fh_fuzz_http,
                                                 NULL};

void fh_fuzz_check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        (void)fprintf(stderr, "%s:%d: it does not hold that %s\n", file, line, condition);
        abort();
    }
}

bool fh_fuzz_outcome(bool succeeded, const fh_error *error) {
    if (!succeeded) {
        fh_error printable = *error;
        fh_make_printable(printable.message);
        fh_fuzz_require(error->status != FH_OK && *error->message);
        fh_fuzz_require(strcmp(printable.message, error->message) == 0);
    }
    return succeeded;
}

char *fh_fuzz_text(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    if (!text) {
        abort();
    }
    return size ? memcpy(text, bytes, size) : text;
}

const fh_rules *fh_fuzz_built_in_rules(void) {
    static const fh_rules *rules;
    rules = rules ? rules : fh_rules_create(NULL);
    fh_fuzz_require(rules != NULL);
    return rules;
}

static char scratch[64];

void fh_fuzz_remove_scratch(void) {
    (void)unlink(scratch);
}

const char *fh_fuzz_scratch_path(void) {
    if (!*scratch) {
        (void)snprintf(scratch, sizeof scratch, "%s/foothold-fuzz-XXXXXX",
                       access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
        fh_fuzz_require(close(mkstemp(scratch)) == 0 && atexit(fh_fuzz_remove_scratch) == 0);
    }
    fh_fuzz_remove_scratch();
    return scratch;
}
