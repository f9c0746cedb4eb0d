/* The client's side of a harness, as the harness drives it. */
#ifndef FH_HARNESS_TEST_CLIENT_H
#define FH_HARNESS_TEST_CLIENT_H

#include "tools/harness/harness.h"

/* Makes the test client's link, without its outages, and joins. Close it even if this fails. */
bool fh_test_client_open(fh_test_client *test_client, fh_harness *harness, int index,
                         fh_error *error);
void fh_test_client_close(fh_test_client *test_client);
/* Gives the link its outages, counted from now. */
void fh_test_client_arm_outages(fh_test_client *test_client);
/* Runs a frame of a test client that is not empty. */
void fh_test_client_update(fh_test_client *test_client);
/* Empties the test client, with a failure in the report. */
void fh_test_client_give_up(fh_test_client *test_client);

#endif
