/* Changes what a client sends and receives beneath the seal, as a hostile client or server could.
 */
#ifndef FH_TESTS_TAMPER_H
#define FH_TESTS_TAMPER_H

#include "proto/link/link.h"
#include "proto/session/session.h"

#include <foothold/client.h>

/* Gets each payload in the clear, with room for FH_MAX_PAYLOAD_BYTES. Returns its new size. */
typedef size_t fh_tamperer(void *user, fh_way way, fh_delivery delivery, uint8_t *bytes,
                           size_t size);

/* For the client that `*client` will point at. A transport's functions get only the host, so there
 * is one of these at a time. */
const fh_transport *fh_tamper_transport(const fh_transport *beneath, fh_client *const *client,
                                        fh_tamperer *tamperer, void *user);

/* Seals any payload, and sends it as the client. False if that has no keys. */
bool fh_tamper_send(fh_client *client, fh_delivery delivery, const uint8_t *bytes, size_t size);

#endif
