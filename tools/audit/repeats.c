#include "tools/audit/repeats.h"

#include "tools/audit/require.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SAME_PLACE_METRES 1.0F

static void count(fh_failure_group *group, fh_occurrence occurrence) {
    group->last = occurrence;
    fh_report_large(group->failure, "count", ++group->count);
    fh_report_large(group->failure, "last_tick", occurrence.tick);
}

bool fh_repeats_merge(fh_repeats *repeats, fh_occurrence occurrence) {
    for (int i = 0; i < repeats->count; i++) {
        fh_failure_group *group = &repeats->groups[i];
        if (group->last.subject == occurrence.subject &&
            fh_length(fh_between(group->last.place, occurrence.place)) <= SAME_PLACE_METRES) {
            count(group, occurrence);
            char message[1024];
            (void)snprintf(message, sizeof message,
                           "%.*s (%" PRIu64 " times, until tick %" PRIu64 ")",
                           group->first_message_length, fh_report_string(group->failure, "message"),
                           group->count, occurrence.tick);
            fh_report_text(group->failure, "message", message);
            return true;
        }
    }
    return false;
}

cJSON *fh_repeats_list(fh_repeats *repeats, fh_occurrence occurrence, cJSON *report,
                       const char *kind, const char *message) {
    cJSON *failure = repeats->count < FH_LISTED_FAILURE_GROUPS
                         ? fh_report_failure(report, kind, "%s", message)
                         : NULL;
    if (failure) {
        fh_failure_group *group = &repeats->groups[repeats->count++];
        *group = (fh_failure_group){failure, (int)strlen(fh_report_string(failure, "message"))};
        count(group, occurrence);
    }
    return failure;
}
