#include "server/web/dtls.h"

#include "server/web/big_endian.h"
#include "shared/base/arena.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { COOKIE_BYTES = 16, COOKIE_PERIOD_SECONDS = 30, MAX_RECORD_BYTES = 2048 };
enum { FIRST_RETRY_US = 400000, LONGEST_RETRY_US = 2000000 };

#define CIPHERS "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-ECDSA-CHACHA20-POLY1305"

struct fh_dtls_server {
    fh_dtls_sender *send;
    void *user;
    SSL_CTX *context;
    BIO_METHOD *method;
    BIO_ADDR *unused_address;
    char fingerprint[3 * SHA256_DIGEST_LENGTH];
    uint8_t cookie_key[crypto_generichash_KEYBYTES];
    fh_dtls *listener; /* reads every hello, and becomes the next connection */
};

struct fh_dtls {
    fh_dtls_server *server;
    SSL *ssl;
    fh_datagram_ends ends;
    uint32_t period;      /* in which its hello came */
    const uint8_t *input; /* the datagram that OpenSSL is to read */
    size_t input_size;
};

static int write_datagram(BIO *bio, const char *bytes, int size) {
    const fh_dtls *dtls = BIO_get_data(bio);
    dtls->server->send(dtls->server->user, dtls->ends, (const uint8_t *)bytes, (size_t)size);
    return size;
}

static int read_datagram(BIO *bio, char *out, int capacity) {
    fh_dtls *dtls = BIO_get_data(bio);
    size_t size = dtls->input_size;
    dtls->input_size = 0;
    BIO_clear_retry_flags(bio);
    if (size == 0 || size > (size_t)capacity) {
        BIO_set_retry_read(bio);
        return -1;
    }
    memcpy(out, dtls->input, size);
    return (int)size;
}

static long control(BIO *bio, int command, long number, void *pointer) {
    (void)bio, (void)number, (void)pointer;
    return command == BIO_CTRL_FLUSH;
}

static void make_cookie(const fh_dtls *dtls, uint32_t period, uint8_t *cookie) {
    uint32_t terms[] = {dtls->ends.remote_host, dtls->ends.remote_port, period};
    (void)crypto_generichash(cookie, COOKIE_BYTES, (const uint8_t *)terms, sizeof terms,
                             dtls->server->cookie_key, sizeof dtls->server->cookie_key);
}

static int issue_cookie(SSL *ssl, unsigned char *cookie, unsigned *size) {
    const fh_dtls *dtls = BIO_get_data(SSL_get_rbio(ssl));
    make_cookie(dtls, dtls->period, cookie);
    *size = COOKIE_BYTES;
    return 1;
}

static int check_cookie(SSL *ssl, const unsigned char *cookie, unsigned size) {
    const fh_dtls *dtls = BIO_get_data(SSL_get_rbio(ssl));
    for (uint32_t age = 0; age < 2 && size == COOKIE_BYTES; age++) {
        uint8_t expected[COOKIE_BYTES];
        make_cookie(dtls, dtls->period - age, expected);
        if (sodium_memcmp(cookie, expected, COOKIE_BYTES) == 0) {
            return 1;
        }
    }
    return 0;
}

/* OpenSSL would start at a second and go on to a minute. */
static unsigned next_retry(SSL *ssl, unsigned last_us) {
    (void)ssl;
    unsigned next_us = last_us ? 2 * last_us : FIRST_RETRY_US;
    return next_us < LONGEST_RETRY_US ? next_us : LONGEST_RETRY_US;
}

/* A browser checks nothing of it but the fingerprint. */
static bool certify(X509 *certificate, EVP_PKEY *key) {
    X509_NAME *name = X509_get_subject_name(certificate);
    return X509_set_version(certificate, X509_VERSION_3) &&
           ASN1_INTEGER_set(X509_get_serialNumber(certificate), randombytes_uniform(INT32_MAX)) &&
           X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, NULL) &&
           X509_time_adj_ex(X509_getm_notAfter(certificate), 3650, 0, NULL) &&
           X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"foothold", -1, -1,
                                      0) &&
           X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
           X509_sign(certificate, key, EVP_sha256());
}

static bool make_identity(fh_dtls_server *server) {
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    uint8_t digest[SHA256_DIGEST_LENGTH];
    bool is_made = key && certificate && certify(certificate, key) &&
                   SSL_CTX_use_certificate(server->context, certificate) &&
                   SSL_CTX_use_PrivateKey(server->context, key) &&
                   X509_digest(certificate, EVP_sha256(), digest, NULL) &&
                   OPENSSL_buf2hexstr_ex(server->fingerprint, sizeof server->fingerprint, NULL,
                                         digest, sizeof digest, ':');
    X509_free(certificate);
    EVP_PKEY_free(key);
    return is_made;
}

static bool configure(fh_dtls_server *server) {
    SSL_CTX *context = server->context;
    (void)SSL_CTX_set_options(context,
                              SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    (void)SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    /* It also bounds the memory that a fragment of the handshake can claim. */
    (void)SSL_CTX_set_max_cert_list(context, MAX_RECORD_BYTES);
    SSL_CTX_set_cookie_generate_cb(context, issue_cookie);
    SSL_CTX_set_cookie_verify_cb(context, check_cookie);
    return SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) &&
           SSL_CTX_set_max_proto_version(context, DTLS1_2_VERSION) &&
           SSL_CTX_set_cipher_list(context, CIPHERS) &&
           SSL_CTX_set1_groups_list(context, "X25519:P-256") &&
           BIO_meth_set_write(server->method, write_datagram) &&
           BIO_meth_set_read(server->method, read_datagram) &&
           BIO_meth_set_ctrl(server->method, control);
}

fh_dtls_server *fh_dtls_server_create(fh_dtls_sender *send, void *user, fh_error *error) {
    fh_dtls_server *server = fh_allocate(sizeof *server, error);
    if (!server) {
        return NULL;
    }
    *server = (fh_dtls_server){send, user, SSL_CTX_new(DTLS_server_method()),
                               BIO_meth_new(BIO_TYPE_SOURCE_SINK, "datagrams"), BIO_ADDR_new()};
    if (sodium_init() < 0 || !server->context || !server->method || !server->unused_address ||
        !configure(server) || !make_identity(server)) {
        const char *cause = ERR_reason_error_string(ERR_get_error());
        fh_error_set(error, FH_ERROR_NETWORK, "OpenSSL cannot set up DTLS: %s",
                     cause ? cause : "it gives no reason");
        fh_dtls_server_destroy(server);
        return NULL;
    }
    crypto_generichash_keygen(server->cookie_key);
    return server;
}

void fh_dtls_server_destroy(fh_dtls_server *server) {
    if (server) {
        fh_dtls_close(server->listener);
        BIO_ADDR_free(server->unused_address);
        BIO_meth_free(server->method);
        SSL_CTX_free(server->context);
        free(server);
    }
}

const char *fh_dtls_fingerprint(const fh_dtls_server *server) {
    return server->fingerprint;
}

bool fh_is_dtls(const uint8_t *bytes, size_t size) {
    int version = size >= DTLS1_RT_HEADER_LENGTH ? bytes[1] << 8 | bytes[2] : 0;
    return (version == DTLS1_VERSION || version == DTLS1_2_VERSION) &&
           bytes[0] >= SSL3_RT_CHANGE_CIPHER_SPEC && bytes[0] <= SSL3_RT_APPLICATION_DATA;
}

bool fh_dtls_is_hello(const uint8_t *bytes) {
    return bytes[0] == SSL3_RT_HANDSHAKE && bytes[3] == 0 && bytes[4] == 0;
}

typedef struct record_header {
    size_t epoch, length;
} record_header;

/* Reads the header at `at` in a datagram, and moves past its record. False if there is none. */
static bool next_record(const uint8_t *bytes, size_t size, size_t *at, record_header *header) {
    if (*at + DTLS1_RT_HEADER_LENGTH > size) {
        return false;
    }
    const uint8_t *start = bytes + *at;
    *header = (record_header){fh_load16(start + 3), fh_load16(start + DTLS1_RT_HEADER_LENGTH - 2)};
    *at += DTLS1_RT_HEADER_LENGTH + header->length;
    return true;
}

int fh_dtls_count_records(const uint8_t *bytes, size_t size) {
    int count = 0;
    record_header header;
    for (size_t at = 0; next_record(bytes, size, &at, &header);) {
        count++;
    }
    return count;
}

static fh_dtls *make_listener(fh_dtls_server *server) {
    fh_dtls *dtls = calloc(1, sizeof *dtls);
    SSL *ssl = SSL_new(server->context);
    BIO *bio = BIO_new(server->method);
    if (!dtls || !ssl || !bio) {
        free(dtls);
        SSL_free(ssl);
        (void)BIO_free(bio);
        return NULL;
    }
    *dtls = (fh_dtls){server, ssl};
    BIO_set_data(bio, dtls);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl, bio, bio);
    (void)SSL_set_mtu(ssl, FH_SMALL_DATAGRAM_BYTES);
    DTLS_set_timer_cb(ssl, next_retry);
    return dtls;
}

fh_dtls *fh_dtls_accept(fh_dtls_server *server, fh_datagram_ends from, const uint8_t *bytes,
                        size_t size, double now) {
    fh_dtls *dtls = server->listener ? server->listener : make_listener(server);
    if (!dtls) {
        return NULL;
    }
    *dtls =
        (fh_dtls){server, dtls->ssl, from, (uint32_t)(now / COOKIE_PERIOD_SECONDS), bytes, size};
    bool is_proved = DTLSv1_listen(dtls->ssl, server->unused_address) > 0;
    ERR_clear_error();
    server->listener = is_proved ? NULL : dtls;
    return is_proved ? dtls : NULL;
}

void fh_dtls_close(fh_dtls *dtls) {
    if (dtls) {
        if (SSL_is_init_finished(dtls->ssl)) {
            (void)SSL_shutdown(dtls->ssl);
        }
        SSL_free(dtls->ssl);
        ERR_clear_error();
        free(dtls);
    }
}

/* Some releases of OpenSSL 3.0 end the connection at an encrypted record that is too short for its
 * tag, and anybody can forge one. */
static bool has_short_record(const fh_dtls *dtls, const uint8_t *bytes, size_t size) {
    const SSL_CIPHER *cipher = SSL_get_pending_cipher(dtls->ssl);
    bool is_chacha = cipher && SSL_CIPHER_get_cipher_nid(cipher) == NID_chacha20_poly1305;
    size_t least = EVP_GCM_TLS_TAG_LEN + (is_chacha ? 0 : EVP_GCM_TLS_EXPLICIT_IV_LEN);
    record_header header;
    for (size_t at = 0; next_record(bytes, size, &at, &header);) {
        if (header.epoch > 0 && header.length < least) {
            return true;
        }
    }
    return false;
}

bool fh_dtls_receive(fh_dtls *dtls, const uint8_t *bytes, size_t size, fh_datagram_sink records) {
    if (has_short_record(dtls, bytes, size)) {
        return true;
    }
    dtls->input = bytes;
    dtls->input_size = size;
    uint8_t record[MAX_RECORD_BYTES];
    int result = 0;
    while ((result = SSL_read(dtls->ssl, record, sizeof record)) > 0) {
        records.take(records.user, record, (size_t)result);
    }
    /* A record that is dropped as forged may leave an error behind, and yet ends nothing. */
    if (ERR_peek_error()) {
        ERR_clear_error();
    }
    return SSL_get_error(dtls->ssl, result) == SSL_ERROR_WANT_READ;
}

bool fh_dtls_tend(fh_dtls *dtls) {
    return SSL_is_init_finished(dtls->ssl) || DTLSv1_handle_timeout(dtls->ssl) >= 0;
}

void fh_dtls_send(fh_dtls *dtls, const uint8_t *bytes, size_t size) {
    (void)SSL_write(dtls->ssl, bytes, (int)size);
}
