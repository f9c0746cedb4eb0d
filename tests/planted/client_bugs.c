#include "client/internal.h"
#include "tests/planted/bugs.h"

WRAP(fh_roll_back);
WRAP(fh_client_update);

/* A field that only matters while a guide blends is left out of the restore. */
void planted_fh_roll_back(fh_client *client, const fh_received *received, fh_tick head) {
    fh_received restored = *received;
    if (is_planted("forgotten_field") && client->match->running) {
        restored.state.core.guide.weight = client->match->group[0].state.core.guide.weight;
    }
    real_fh_roll_back(client, &restored, head);
}

void planted_fh_client_update(fh_client *client, double now) {
    static void **hoard;
    void **link = is_planted("leak") ? malloc(sizeof *link) : NULL;
    if (link) {
        *link = hoard;
        hoard = link;
    }
    real_fh_client_update(client, now);
}
