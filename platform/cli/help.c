#include "platform/cli/help.h"

#include <string.h>

enum { HELP_COLUMN = 26, PAGE_WIDTH = 80 };

/* Prints from column `at`, breaking between words and indenting each new line as far. */
static void print_wrapped(FILE *out, int at, const char *text) {
    for (int column = at; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > at && column + 1 + length > PAGE_WIDTH) {
            column = fprintf(out, "\n%*s", at, "") - 1;
        }
        column += fprintf(out, "%s%.*s", column > at ? " " : "", length, text);
        text += length;
    }
    (void)fputc('\n', out);
}

static void print_row(FILE *out, const fh_flag *flag) {
    int used = fprintf(out, "  %s%s%s%s%s", flag->alias ? flag->alias : "", flag->alias ? ", " : "",
                       flag->name, flag->value ? " " : "", flag->value ? flag->value : "");
    if (used > HELP_COLUMN - 2) {
        (void)fputc('\n', out);
        used = 0;
    }
    (void)fprintf(out, "%*s", HELP_COLUMN - used, "");
    print_wrapped(out, HELP_COLUMN, flag->help ? flag->help : "");
}

static void print_synopsis(FILE *out, const fh_usage *usage, bool has_subcommands) {
    (void)fprintf(out, "Usage: %s%s", usage->program, has_subcommands ? " COMMAND" : "");
    for (int i = 0; i < usage->flag_count; i++) {
        const fh_flag *flag = &usage->flags[i];
        if (fh_flag_is_positional(flag)) {
            (void)fprintf(out, flag->required ? " %s%s" : " [%s]%s", flag->name,
                          fh_flag_repeats(flag) ? "..." : "");
        } else if (flag->required) {
            (void)fprintf(out, " %s %s", flag->alias ? flag->alias : flag->name, flag->value);
        }
    }
    (void)fputs(" [OPTION]...\n\n", out);
}

void fh_print_help(FILE *out, const fh_usage *usage, const fh_subcommand *subcommands, int count) {
    print_synopsis(out, usage, count > 0);
    print_wrapped(out, 0, usage->summary);
    (void)fputc('\n', out);
    for (int i = 0; i < count; i++) {
        print_row(out, &(fh_flag){subcommands[i].name, .help = subcommands[i].summary});
    }
    for (int i = 0; i < usage->flag_count; i++) {
        print_row(out, &usage->flags[i]);
    }
    print_row(out,
              &(fh_flag){"--help", .alias = "-h",
                         .help = count ? "Show this help, or a command's." : "Show this help."});
    print_row(out, &(fh_flag){"--version", .help = "Show the version."});
    if (usage->examples) {
        (void)fputs("\nExamples:\n", out);
        for (const char *line = usage->examples; *line; line += *line == '\n') {
            int length = (int)strcspn(line, "\n");
            (void)fprintf(out, "  %.*s\n", length, line);
            line += length;
        }
    }
}

void fh_print_version(const fh_usage *usage) {
    (void)printf("%.*s %s\n", (int)strcspn(usage->program, " "), usage->program, FH_VERSION);
}
