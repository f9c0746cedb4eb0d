#include "shared/base/utf8.h"

#include <string.h>

int fh_utf8_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return 1;
    }
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        return 0;
    }
    /* After these four, the rest of the second byte's range is overlong, a surrogate or too big. */
    if ((bytes[0] == 0xE0 && bytes[1] < 0xA0) || (bytes[0] == 0xED && bytes[1] > 0x9F) ||
        (bytes[0] == 0xF0 && bytes[1] < 0x90) || (bytes[0] == 0xF4 && bytes[1] > 0x8F)) {
        return 0;
    }
    int length = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return 0;
        }
    }
    return length;
}

bool fh_is_utf8(const char *text) {
    for (int length = 0; *text; text += length) {
        length = fh_utf8_length(text);
        if (length == 0) {
            return false;
        }
    }
    return true;
}

bool fh_is_utf16(const char *text, size_t size) {
    if (size < 4) {
        return false;
    }
    bool has_mark = memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0;
    bool little_endian = text[0] && !text[1] && text[2] && !text[3];
    bool big_endian = !text[0] && text[1] && !text[2] && text[3];
    return has_mark || little_endian || big_endian;
}

size_t fh_bom_length(const char *text, size_t size) {
    return size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
