/* A game with an object, both kinds of message and an aimed input, to put those on the wire. */
#ifndef FH_TESTS_FUZZ_GAME_TRAFFIC_H
#define FH_TESTS_FUZZ_GAME_TRAFFIC_H

#include <foothold/client.h>
#include <foothold/server.h>

const fh_rules *fh_game_traffic_rules(void);
void fh_game_traffic_prepare(fh_server_def *server, fh_client_def *client);
void fh_game_traffic_make(fh_server *server, fh_client *client, int sequence);

#endif
