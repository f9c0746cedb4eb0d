/* Numbers as STUN and SCTP write them. Each writer returns the end of what it wrote. */
#ifndef FH_WEB_BIG_ENDIAN_H
#define FH_WEB_BIG_ENDIAN_H

#include <stddef.h>
#include <stdint.h>

static inline uint16_t fh_load16(const uint8_t *at) {
    return (uint16_t)(at[0] << 8 | at[1]);
}

static inline uint32_t fh_load32(const uint8_t *at) {
    return (uint32_t)fh_load16(at) << 16 | fh_load16(at + 2);
}

static inline uint8_t *fh_store16(uint8_t *at, size_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
    return at + 2;
}

static inline uint8_t *fh_store32(uint8_t *at, uint32_t value) {
    return fh_store16(fh_store16(at, value >> 16), value);
}

/* Both pad their parts to four bytes. */
static inline size_t fh_padded(size_t size) {
    return (size + 3) & ~(size_t)3;
}

#endif
