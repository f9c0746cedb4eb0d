/* Telling UTF-8 from the other encodings that editors save. */
#ifndef FH_BASE_UTF8_H
#define FH_BASE_UTF8_H

#include <foothold/base.h>

/* The length of the valid character at `text`, or 0. */
int fh_utf8_length(const char *text);
bool fh_is_utf8(const char *text);
/* Judged by the first bytes, with or without a byte order mark. */
bool fh_is_utf16(const char *text, size_t size);
/* The length of the UTF-8 byte order mark that the text starts with, or 0. */
size_t fh_bom_length(const char *text, size_t size);

#endif
