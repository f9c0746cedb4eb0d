#include "server/connection/throttle.h"

#include <criterion/criterion.h>

/* The server then sent that player nothing, for good. */
Test(throttle, a_route_that_slowly_grows_longer_leaves_an_allowance) {
    for (int step_ms = 1; step_ms <= 12; step_ms++) {
        fh_throttle throttle = fh_throttle_start(40000, 0.1, 0);
        for (int frame = 1; frame <= 30 * 120; frame++) {
            double now = frame / 30.0;
            double extra = step_ms * now / 1000;
            if (fh_throttle_credit(&throttle, now) > 0) {
                fh_throttle_spend(&throttle, 100);
            }
            fh_throttle_sample(&throttle, now - 0.1 - (extra < 0.09 ? extra : 0.09), now, 0);
            cr_assert_geq(throttle.allowance, 600, "after %.1f s at %d ms a second", now, step_ms);
        }
        cr_assert_gt(throttle.allowance, 4000);
    }
}
