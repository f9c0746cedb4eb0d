#include "tools/admin/print.h"

#include "shared/base/report.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MOST_COLUMNS = 32 };

typedef struct cell {
    char text[1024];
} cell;

static cell time_cell(double seconds) {
    cell made = {"for ever"};
    struct tm parts;
    if (seconds > 0 && seconds < 1e12 && gmtime_r(&(time_t){(time_t)seconds}, &parts)) {
        (void)strftime(made.text, sizeof made.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    return made;
}

static cell cell_of(const cJSON *value) {
    cell made = {""};
    if (cJSON_IsNumber(value) && value->string && strcmp(value->string, "until") == 0) {
        return time_cell(value->valuedouble);
    }
    if (cJSON_IsString(value)) {
        (void)snprintf(made.text, sizeof made.text, "%s", value->valuestring);
    } else if (cJSON_IsObject(value)) {
        for (const cJSON *member = value->child; member; member = member->next) {
            size_t used = strlen(made.text);
            (void)snprintf(made.text + used, sizeof made.text - used, "%s%s=%.200s",
                           used ? " " : "", member->string, cell_of(member).text);
        }
    } else if (value) {
        (void)cJSON_PrintPreallocated((cJSON *)value, made.text, sizeof made.text, false);
    }
    fh_make_printable(made.text);
    return *made.text ? made : (cell){"-"};
}

static cell heading_of(const cJSON *value) {
    cell made;
    (void)snprintf(made.text, sizeof made.text, "%s", value->string ? value->string : "");
    for (char *letter = made.text; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    fh_make_printable(made.text);
    return made;
}

static int width_of(const char *text) {
    int characters = 0;
    for (; *text; text++) {
        characters += (*text & 0xC0) != 0x80;
    }
    return characters;
}

static void measure_row(const cJSON *row, cell (*make)(const cJSON *), int *widths) {
    int column = 0;
    for (const cJSON *value = row->child; value && column < MOST_COLUMNS; value = value->next) {
        int width = width_of(make(value).text);
        widths[column] = width > widths[column] ? width : widths[column];
        column++;
    }
}

static void print_row(const cJSON *row, cell (*make)(const cJSON *), const int *widths) {
    int column = 0;
    for (const cJSON *value = row->child; value && column < MOST_COLUMNS; value = value->next) {
        cell made = make(value);
        int padding = value->next ? widths[column++] + 2 - width_of(made.text) : 0;
        (void)printf("%s%*s", made.text, padding, "");
    }
    (void)putchar('\n');
}

static void print_table(const cJSON *rows) {
    int widths[MOST_COLUMNS] = {0};
    measure_row(rows->child, heading_of, widths);
    for (const cJSON *row = rows->child; row; row = row->next) {
        measure_row(row, cell_of, widths);
    }
    print_row(rows->child, heading_of, widths);
    for (const cJSON *row = rows->child; row; row = row->next) {
        print_row(row, cell_of, widths);
    }
}

void fh_admin_print(const cJSON *result, const char *when_empty) {
    const cJSON *message = cJSON_GetObjectItemCaseSensitive(result, "message");
    if (message) {
        (void)puts(cell_of(message).text);
    } else if (!result->child) {
        (void)puts(when_empty);
    } else if (cJSON_IsArray(result)) {
        print_table(result);
    } else {
        for (const cJSON *member = result->child; member; member = member->next) {
            (void)printf("%-15s %s\n", member->string, cell_of(member).text);
        }
    }
}
