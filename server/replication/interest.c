#include "server/replication/interest.h"

uint64_t fh_select_rank(uint64_t *ranks, int count, int place) {
    for (int low = 0, high = count - 1; low < high;) {
        uint64_t pivot = ranks[(low + high) / 2];
        ranks[(low + high) / 2] = ranks[high];
        int below = low;
        for (int i = low; i < high; i++) {
            uint64_t rank = ranks[i];
            ranks[i] = ranks[below];
            ranks[below] = rank;
            below += rank < pivot;
        }
        ranks[high] = ranks[below];
        ranks[below] = pivot;
        low = below <= place ? below + 1 : low;
        high = below >= place ? below - 1 : high;
    }
    return ranks[place];
}

void fh_sort_highest_ranks(uint64_t *ranks, int count, int wanted) {
    int first = count - wanted;
    (void)fh_select_rank(ranks, count, first);
    for (int i = first + 1; i < count; i++) {
        uint64_t rank = ranks[i];
        int place = i;
        for (; place > first && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
        }
        ranks[place] = rank;
    }
}
