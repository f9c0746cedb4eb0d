#include "platform/cli/flags.h"
#include "platform/cli/game.h"
#include "platform/cli/report.h"
#include "proto/replay/journal.h"
#include "tools/commands.h"

#include <stdio.h>
#include <string.h>

#define PROGRAM "foothold replay game"

typedef struct options {
    const char *path, *type;
    uint64_t from, to;
} options;

/* Bytes that are not plain text are given in hexadecimal, so that nothing is lost. */
static void add_bytes(cJSON *line, const fh_entry *entry) {
    char text[2 * FH_MAX_MESSAGE_BYTES + 1] = "";
    memcpy(text, entry->bytes, entry->size);
    fh_make_printable(text);
    bool is_text = strlen(text) == entry->size && memcmp(text, entry->bytes, entry->size) == 0;
    for (size_t i = 0; !is_text && i < entry->size; i++) {
        (void)snprintf(text + 2 * i, 3, "%02x", entry->bytes[i]);
    }
    cJSON_AddStringToObject(line, is_text ? "text" : "hex", text);
}

static void add_name(cJSON *line, const char *key, const char *name) {
    char text[FH_MAX_NAME_BYTES + 1];
    (void)snprintf(text, sizeof text, "%s", name);
    fh_make_printable(text);
    cJSON_AddStringToObject(line, key, text);
}

static void describe(cJSON *line, const fh_entry *entry) {
    fh_report_large(line, "tick", entry->tick);
    add_name(line, entry->kind == FH_ENTRY_MESSAGE ? "message" : "object", entry->type);
    if (entry->kind == FH_ENTRY_MESSAGE) {
        fh_report_large(line, "from", entry->from);
        fh_report_large(line, "to", entry->to);
        fh_report_large(line, "stamp", entry->stamp);
    } else {
        fh_report_large(line, "id", entry->object);
        fh_report_large(line, "owner", entry->owner);
        cJSON_AddBoolToObject(line, "removed", entry->kind == FH_ENTRY_REMOVAL);
    }
    if (*entry->cause) {
        add_name(line, "cause", entry->cause);
        fh_report_large(line, "occurrence", entry->occurrence);
    }
    cJSON *fields = cJSON_AddObjectToObject(line, "fields");
    for (int i = 0; i < entry->layout.count; i++) {
        const fh_word *word = &entry->layout.words[i];
        char value[32];
        double number = fh_word_value(word, entry->words[i]);
        (void)snprintf(value, sizeof value, "%.*g", word->kind == FH_WORD_DISCRETE ? 10 : 7,
                       number);
        cJSON_AddRawToObject(fields, word->name, isfinite(number) ? value : "null");
    }
    if (entry->size > 0) {
        add_bytes(line, entry);
    }
}

static bool print_entry(void *user, const fh_entry *entry) {
    const options *chosen = user;
    if (entry->tick >= chosen->from && entry->tick <= chosen->to &&
        (!chosen->type || strcmp(chosen->type, entry->type) == 0)) {
        cJSON *line = cJSON_CreateObject();
        describe(line, entry);
        char *text = cJSON_PrintUnformatted(line);
        if (text) {
            (void)puts(text);
        }
        cJSON_free(text);
        cJSON_Delete(line);
    }
    return entry->tick <= chosen->to && !ferror(stdout);
}

int fh_replay_game_main(int argc, char **argv) {
    options chosen = {.to = UINT64_MAX};
    const fh_flag flags[] = {
        {"FILE", NULL, "A recorded match.", .required = true, .text = &chosen.path},
        {"--from", "TICK", "The first tick to print.", .large = &chosen.from},
        {"--to", "TICK", "The last tick to print.", .large = &chosen.to},
        {"--type", "NAME", "Print only objects and messages of this type.", .text = &chosen.type},
        fh_game_flag(),
    };
    const fh_usage usage = {
        PROGRAM,
        "Prints a line of JSON for each message, and for each time that an object was added, "
        "changed or removed. It needs none of the game's code.",
        flags, FH_COUNT(flags),
        "foothold replay game match.replay\n"
        "foothold replay game match.replay --type score --from 600"};
    int status = FH_EXIT_OK;
    if (!fh_parse_flags(&usage, argc, argv, &status)) {
        return status;
    }
    if (chosen.from > chosen.to) {
        return fh_usage_error(PROGRAM, "--from is after --to");
    }
    fh_error error;
    if (!fh_journal_read(chosen.path, print_entry, &chosen, &error)) {
        fh_error_prefix(&error, "%s", chosen.path);
        return fh_console_fail(PROGRAM, &error);
    }
    return FH_EXIT_OK;
}
