#include "shared/base/ring.h"

#include <criterion/criterion.h>
#include <stdlib.h>

Test(ring, growing_keeps_each_item_at_its_index_and_adds_zeros) {
    for (uint64_t end = 0; end < 70; end++) {
        fh_ring ring = {sizeof(uint64_t)};
        cr_assert(fh_ring_reserve(&ring, 5, end));
        for (uint64_t back = 1; back <= 8; back++) {
            *(uint64_t *)fh_ring_at(&ring, end - back) = back;
        }
        cr_assert(fh_ring_reserve(&ring, 17, end));
        cr_assert_eq(ring.capacity, 32);
        for (uint64_t back = 1; back <= 32; back++) {
            cr_assert_eq(*(uint64_t *)fh_ring_at(&ring, end - back), back <= 8 ? back : 0);
        }
        free(ring.items);
    }
}
