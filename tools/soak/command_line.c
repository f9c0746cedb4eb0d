#include "tools/soak/command_line.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool is_plain(const char *word) {
    bool plain = *word != 0;
    for (; *word; word++) {
        plain = plain && (isalnum((unsigned char)*word) || strchr("-_./:=,@+", *word));
    }
    return plain;
}

static void write_quoted(FILE *out, const char *word) {
    const char *quote = is_plain(word) ? "" : "'";
    (void)fputs(quote, out);
    for (; *word; word++) {
        if (*word == '\'') {
            (void)fputs("'\\''", out);
        } else if (iscntrl((unsigned char)*word)) {
            (void)fprintf(out, "'$'\\x%02x''", *word);
        } else {
            (void)fputc(*word, out);
        }
    }
    (void)fputs(quote, out);
}

char *fh_command_line(const char *program, int count, char *const *arguments, const char *ending) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    write_quoted(out, program);
    for (int i = 0; i < count; i++) {
        (void)fputc(' ', out);
        write_quoted(out, arguments[i]);
    }
    (void)fputs(ending, out);
    (void)fclose(out);
    return text;
}
