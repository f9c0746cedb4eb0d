#include "shared/base/hash.h"
#include "tests/fuzz/targets.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <glob.h>

static const fh_fuzz_target *target;
static int seed_count;

static void run_seed(const void *bytes, size_t size) {
    seed_count++;
    cr_expect(target->run(bytes, size), "seed %d of %s is refused", seed_count, target->name);
}

/* A target whose seeds are refused would fuzz only the first check. */
Test(fuzz, every_target_accepts_its_seeds) {
    for (int i = 0; (target = fh_fuzz_targets[i]); i++) {
        seed_count = 0;
        target->seed(run_seed);
        cr_assert_gt(seed_count, 0);
    }
}

static fh_random damage;
static int refusal_count;

static void run_damaged(const void *bytes, size_t size) {
    uint8_t *copy = (uint8_t *)fh_fuzz_text(bytes, size);
    for (int round = 0; round < 4 && size > 0; round++) {
        int at = fh_random_below(&damage, (int)size);
        copy[at] ^= (uint8_t)(1 + fh_random_below(&damage, UINT8_MAX));
        refusal_count += !target->run(copy, size);
    }
    free(copy);
}

/* A target that took everything as sound would not be reaching its parser. */
Test(fuzz, every_target_refuses_some_damaged_seeds) {
    for (int i = 0; (target = fh_fuzz_targets[i]); i++) {
        damage = fh_random_from(1, (uint64_t)i);
        refusal_count = 0;
        target->seed(run_damaged);
        cr_expect_gt(refusal_count, 0, "%s refuses nothing", target->name);
    }
}

Test(fuzz, no_input_that_once_failed_does_so_again) {
    size_t total = 0;
    glob_t found = {0};
    for (int i = 0; (target = fh_fuzz_targets[i]); i++) {
        (void)glob(fh_test_format(FH_TEST_CHECKOUT "/tests/fuzz/findings/%s/*", target->name), 0,
                   NULL, &found);
        for (size_t at = 0; at < found.gl_pathc; at++, total++) {
            size_t size = 0;
            const char *bytes = fh_test_read(found.gl_pathv[at], &size);
            (void)target->run((const uint8_t *)bytes, size);
        }
        globfree(&found);
    }
    (void)glob(FH_TEST_CHECKOUT "/tests/fuzz/findings/*/*", 0, NULL, &found);
    cr_assert_gt(total, 0, "no finding was found");
    cr_assert_eq(total, found.gl_pathc, "a finding is in a folder that is no target's");
    globfree(&found);
}
