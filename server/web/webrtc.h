/* Browsers that come over WebRTC. They share the game's UDP port. */
#ifndef FH_WEB_WEBRTC_H
#define FH_WEB_WEBRTC_H

#include "server/web/browsers.h"
#include "server/web/stun.h"

typedef struct fh_webrtc fh_webrtc;

fh_webrtc *fh_webrtc_create(fh_browsers *browsers, fh_error *error);
/* After its browsers. */
void fh_webrtc_destroy(fh_webrtc *webrtc);

/* What a page needs for one peer connection. Both are for any thread. */
fh_ice_credentials fh_webrtc_new_credentials(const fh_webrtc *webrtc);
const char *fh_webrtc_fingerprint(const fh_webrtc *webrtc);

/* False if the datagram is neither STUN nor DTLS. */
bool fh_webrtc_claim(fh_webrtc *webrtc, fh_datagram_ends from, const uint8_t *bytes, size_t size);

#endif
