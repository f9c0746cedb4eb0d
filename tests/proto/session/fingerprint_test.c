#include "proto/session/fingerprint.h"

#include "shared/base/hash.h"

#include <criterion/criterion.h>
#include <foothold/mover.h>
#include <stdlib.h>

Test(fingerprint, a_build_that_simulates_differently_has_its_own_reason) {
    fh_rules *rules = fh_rules_create(NULL);
    fh_fingerprint ours, theirs;
    cr_assert(fh_fingerprint_take(&ours, rules, NULL, NULL));
    cr_assert(fh_fingerprint_take(&theirs, rules, "", NULL));
    cr_assert_eq(fh_fingerprint_compare(&ours, &theirs), FH_REASON_NONE);
    theirs.simulation ^= 1;
    cr_assert_eq(fh_fingerprint_compare(&ours, &theirs), FH_REASON_SIMULATION);
    fh_rules_destroy(rules);
}

Test(fingerprint, a_cut_manifest_explains_nothing_and_a_damaged_one_is_safe) {
    fh_rules *rules = fh_rules_create(NULL);
    fh_fingerprint fingerprint;
    cr_assert(fh_fingerprint_take(&fingerprint, rules, "1.0", NULL));
    fh_byte_writer writer = {0};
    fh_manifest_write(&writer, &fingerprint, rules);
    uint8_t *bytes = writer.bytes.items;
    int size = writer.bytes.count;
    fh_error difference;
    for (int cut = size; cut >= 0; cut -= 5) {
        cr_assert_not(fh_manifest_explain(bytes, (size_t)cut, &fingerprint, rules, &difference));
    }
    fh_random random = fh_random_from(1, 0);
    int explained = 0;
    for (int round = 0; round < 300; round++) {
        int at = fh_random_below(&random, size);
        uint8_t bit = (uint8_t)(1 << fh_random_below(&random, 8));
        bytes[at] ^= bit;
        explained += fh_manifest_explain(bytes, (size_t)size, &fingerprint, rules, &difference);
        bytes[at] ^= bit;
    }
    cr_assert_gt(explained, 150);
    free(bytes);
    fh_rules_destroy(rules);
}
