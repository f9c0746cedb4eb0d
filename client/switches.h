/* Parts of a client that can be switched off, to show what each is worth. */
#ifndef FH_CLIENT_SWITCHES_H
#define FH_CLIENT_SWITCHES_H

#include <foothold/client.h>

/* Without prediction the own pawn is drawn like the others. */
typedef struct fh_client_switches {
    bool prediction, smoothing, predict_remotes;
} fh_client_switches;

fh_client_switches fh_client_switched(const fh_client *client);
void fh_client_switch(fh_client *client, fh_client_switches switches);

#endif
