#include "platform/cli/flags.h"

#include "shared/base/assert.h"
#include "shared/base/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_FLAGS = 64, HELP_COLUMN = 26, PAGE_WIDTH = 80 };

static bool is_positional(const fh_flag *flag) {
    return flag->name[0] != '-';
}

static bool repeats(const fh_flag *flag) {
    return flag->texts || flag->repeats;
}

/* ---- Help ---- */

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
        if (is_positional(flag)) {
            (void)fprintf(out, flag->required ? " %s%s" : " [%s]%s", flag->name,
                          repeats(flag) ? "..." : "");
        } else if (flag->required) {
            (void)fprintf(out, " %s %s", flag->alias ? flag->alias : flag->name, flag->value);
        }
    }
    (void)fputs(" [OPTION]...\n\n", out);
}

static void print_help(FILE *out, const fh_usage *usage, const fh_subcommand *subcommands,
                       int count) {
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

/* ---- Parsing ---- */

int fh_usage_error(const char *program, const char *format, ...) {
    char message[1024];
    FH_PRINT_ARGUMENTS(message, format);
    (void)fprintf(stderr, "%s: %s\nTry \"%s --help\".\n", program, message, program);
    return FH_EXIT_BAD_INPUT;
}

static bool store_number(const fh_flag *flag, const char *text, fh_error *error) {
    char *end = NULL;
    double number = strtod(text, &end);
    bool is_in_range = number >= flag->min && number <= flag->max;
    if (end == text || *end || !is_in_range || (flag->integer && number != floor(number))) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "expected a %snumber from %.15g to %.15g, not \"%s\"",
                       flag->integer ? "whole " : "", flag->min, flag->max, text);
    }
    if (flag->integer) {
        *flag->integer = (int)number;
    } else {
        *flag->number = number;
    }
    return true;
}

static bool store_large(const fh_flag *flag, const char *text, fh_error *error) {
    unsigned long long max = flag->max > 0 ? (unsigned long long)flag->max : UINT64_MAX;
    char *end = NULL;
    errno = 0;
    unsigned long long number = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number > max) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "expected a whole number from 0 to %llu, not \"%s\"", max, text);
    }
    *flag->large = number;
    return true;
}

static bool store_choice(const fh_flag *flag, const char *text, fh_error *error) {
    char known[256] = "";
    fh_suggestion nearest = fh_suggest_for(text);
    for (int i = 0; flag->choices[i]; i++) {
        if (strcmp(text, flag->choices[i]) == 0) {
            *flag->choice = i;
            return true;
        }
        fh_suggest(&nearest, flag->choices[i]);
        const char *joint = flag->choices[i + 1] ? ", " : " or ";
        size_t used = strlen(known);
        (void)snprintf(known + used, sizeof known - used, "%s%s", i ? joint : "", flag->choices[i]);
    }
    return fh_fail(error, FH_ERROR_INVALID, "expected %s, not \"%s\"%s", known, text, nearest.hint);
}

bool fh_flag_store(const fh_flag *flag, const char *text, fh_error *error) {
    if (!*text) {
        return fh_fail(error, FH_ERROR_INVALID, "the value is empty");
    }
    if (flag->integer || flag->number) {
        return store_number(flag, text, error);
    }
    if (flag->large) {
        return store_large(flag, text, error);
    }
    if (flag->choice) {
        return store_choice(flag, text, error);
    }
    if (flag->parse) {
        return flag->parse(flag->custom, text, error);
    }
    if (flag->text) {
        *flag->text = text;
        return true;
    }
    FH_ASSERT(flag->texts);
    if (flag->texts->count == FH_MAX_REPEATED_FLAGS) {
        return fh_fail(error, FH_ERROR_LIMIT, "given over %d times", FH_MAX_REPEATED_FLAGS);
    }
    flag->texts->items[flag->texts->count++] = text;
    return true;
}

typedef struct parser {
    const fh_usage *usage;
    char **next, **end;
    bool is_first_pass;
    bool seen[MOST_FLAGS];
    fh_error error;
} parser;

/* A flag that is given again takes its last value, so that a script can override its own. */
static bool accept(parser *self, int index, const char *text) {
    const fh_flag *flag = &self->usage->flags[index];
    self->seen[index] = true;
    if (flag->given) {
        *flag->given = true;
    }
    if (text && flag->comes_first == self->is_first_pass &&
        !fh_flag_store(flag, text, &self->error)) {
        fh_error_prefix(&self->error, "%s", flag->name);
        return false;
    }
    return true;
}

static bool take_positional(parser *self, const char *text) {
    for (int i = 0; i < self->usage->flag_count; i++) {
        const fh_flag *flag = &self->usage->flags[i];
        if (is_positional(flag) && (!self->seen[i] || repeats(flag))) {
            return accept(self, i, text);
        }
    }
    return fh_fail(&self->error, FH_ERROR_INVALID, "unexpected argument \"%s\"", text);
}

static int find_flag(parser *self, const char *name) {
    fh_suggestion nearest = fh_suggest_for(name);
    fh_suggest(&nearest, "--help");
    fh_suggest(&nearest, "--version");
    for (int i = 0; i < self->usage->flag_count; i++) {
        const fh_flag *flag = &self->usage->flags[i];
        if (strcmp(name, flag->name) == 0 || (flag->alias && strcmp(name, flag->alias) == 0)) {
            return i;
        }
        fh_suggest(&nearest, flag->name);
    }
    fh_error_set(&self->error, FH_ERROR_INVALID, "unknown flag %s%s", name, nearest.hint);
    return -1;
}

static bool take_flag(parser *self, const char *argument) {
    char name[80];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    int index = find_flag(self, name);
    if (index < 0) {
        return false;
    }
    const char *equals = strchr(argument, '=');
    const char *value_name = self->usage->flags[index].value;
    if (!value_name) {
        return equals ? fh_fail(&self->error, FH_ERROR_INVALID, "%s takes no value", name)
                      : accept(self, index, NULL);
    }
    if (equals) {
        return accept(self, index, equals + 1);
    }
    if (self->next == self->end || strncmp(*self->next, "--", 2) == 0) {
        return fh_fail(&self->error, FH_ERROR_INVALID, "%s needs a value: %s %s", name, name,
                       value_name);
    }
    return accept(self, index, *self->next++);
}

static bool take_all(parser *self) {
    bool flags_ended = false;
    while (self->next < self->end) {
        const char *argument = *self->next++;
        bool is_flag = !flags_ended && argument[0] == '-' && argument[1];
        if (is_flag && strcmp(argument, "--") == 0) {
            flags_ended = true;
        } else if (!(is_flag ? take_flag(self, argument) : take_positional(self, argument))) {
            return false;
        }
    }
    for (int i = 0; i < self->usage->flag_count; i++) {
        const fh_flag *flag = &self->usage->flags[i];
        if (flag->required && !self->seen[i]) {
            return fh_fail(&self->error, FH_ERROR_INVALID, "%s is missing",
                           flag->alias ? flag->alias : flag->name);
        }
    }
    return true;
}

/* True if the argument asked for help or the version, and got it. */
static bool answer(const char *argument, const fh_usage *usage, const fh_subcommand *subcommands,
                   int count) {
    if (strcmp(argument, "--version") == 0) {
        (void)printf("%.*s %s\n", (int)strcspn(usage->program, " "), usage->program, FH_VERSION);
        return true;
    }
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
        print_help(stdout, usage, subcommands, count);
        return true;
    }
    return false;
}

bool fh_parse_flags(const fh_usage *usage, int argc, char **argv, int *status) {
    FH_ASSERT(usage->flag_count <= MOST_FLAGS);
    *status = FH_EXIT_OK;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (answer(argv[i], usage, NULL, 0)) {
            return false;
        }
    }
    for (int pass = 0; pass < 2; pass++) {
        parser self = {usage, argv + 1, argv + argc, .is_first_pass = pass == 0};
        if (!take_all(&self)) {
            *status = fh_usage_error(usage->program, "%s", self.error.message);
            return false;
        }
    }
    return true;
}

int fh_dispatch(const fh_usage *usage, const fh_subcommand *subcommands, int count, int argc,
                char **argv) {
    if (argc < 2) {
        print_help(stderr, usage, subcommands, count);
        return FH_EXIT_BAD_INPUT;
    }
    char help[] = "--help";
    char *asking_help[] = {argv[0], argc > 2 ? argv[2] : help, help, NULL};
    if (strcmp(argv[1], "help") == 0) {
        argv = asking_help;
        argc = 3;
    }
    if (answer(argv[1], usage, subcommands, count)) {
        return FH_EXIT_OK;
    }
    fh_suggestion nearest = fh_suggest_for(argv[1]);
    for (int i = 0; i < count; i++) {
        if (strcmp(argv[1], subcommands[i].name) == 0) {
            return subcommands[i].main(argc - 1, argv + 1);
        }
        fh_suggest(&nearest, subcommands[i].name);
    }
    return fh_usage_error(usage->program, "unknown command \"%s\"%s", argv[1], nearest.hint);
}
