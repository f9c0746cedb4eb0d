#include "proto/replay/block.h"

#include "platform/platform.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char signature[8] = {'F', 'H', 'R', 'E', 'P', 'L', 'A', 'Y'};

enum { VERSION = 2, START_BYTES = sizeof signature + 4, BEST_COMPRESSION_RATIO = 1032 };

/* A header is these 32-bit numbers, lowest byte first. */
enum { KIND, TICK_LOW, TICK_HIGH, TICKS, SIZE, STORED_SIZE, CHECKSUM, HEADER_CHECKSUM, NUMBERS };
enum { HEADER_BYTES = 4 * NUMBERS };

bool fh_block_is_counted(uint32_t kind) {
    return kind == FH_BLOCK_SCHEMA || kind == FH_BLOCK_LEVEL || kind == FH_BLOCK_CHANGES ||
           kind == FH_BLOCK_TICKS || kind == FH_BLOCK_GAME_TYPES || kind == FH_BLOCK_GAME ||
           kind == FH_BLOCK_DESYNC || kind == FH_BLOCK_END;
}

static void store_number(uint8_t *bytes, int index, uint32_t number) {
    for (int i = 0; i < 4; i++) {
        bytes[4 * index + i] = (uint8_t)(number >> 8 * i);
    }
}

static uint32_t load_number(const uint8_t *bytes, int index) {
    uint32_t number = 0;
    for (int i = 0; i < 4; i++) {
        number |= (uint32_t)bytes[4 * index + i] << 8 * i;
    }
    return number;
}

static uint32_t checksum_of(const uint8_t *bytes, size_t size) {
    return (uint32_t)crc32(0, bytes, (uInt)size);
}

static bool write_through(FILE *file, const void *bytes, size_t size, fh_error *error) {
    return fwrite(bytes, 1, size, file) == size ||
           fh_fail(error, FH_ERROR_IO, "cannot write: %s", strerror(errno));
}

FILE *fh_blocks_create(const char *path, fh_error *error) {
    FILE *file = fh_file_create_new(path);
    if (!file) {
        fh_error_set(error, FH_ERROR_IO, "cannot create: %s",
                     errno == EEXIST ? "it exists, and a replay never overwrites a file"
                                     : strerror(errno));
        return NULL;
    }
    (void)setvbuf(file, NULL, _IONBF, 0);
    uint8_t start[START_BYTES];
    memcpy(start, signature, sizeof signature);
    store_number(start + sizeof signature, 0, VERSION);
    /* A full disk is reported by the first block, like any later one. */
    (void)write_through(file, start, sizeof start, NULL);
    return file;
}

bool fh_blocks_append(FILE *file, fh_block_label label, const fh_byte_writer *content,
                      fh_error *error) {
    uLong size = (uLong)content->bytes.count;
    if (size > FH_MAX_REPLAY_BLOCK_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a block of a replay holds at most %d bytes",
                       FH_MAX_REPLAY_BLOCK_BYTES);
    }
    if (ferror(file)) {
        return fh_fail(error, FH_ERROR_IO, "cannot write: the disk is full or has failed");
    }
    uLong stored_size = compressBound(size);
    uint8_t *block = content->failed ? NULL : malloc(HEADER_BYTES + stored_size);
    if (!block || compress2(block + HEADER_BYTES, &stored_size, content->bytes.items, size,
                            Z_BEST_SPEED) != Z_OK) {
        free(block);
        return fh_fail_memory(error);
    }
    store_number(block, KIND, label.kind);
    store_number(block, TICK_LOW, (uint32_t)label.first_tick);
    store_number(block, TICK_HIGH, (uint32_t)(label.first_tick >> 32));
    store_number(block, TICKS, label.tick_count);
    store_number(block, SIZE, (uint32_t)size);
    store_number(block, STORED_SIZE, (uint32_t)stored_size);
    store_number(block, CHECKSUM, checksum_of(block + HEADER_BYTES, stored_size));
    store_number(block, HEADER_CHECKSUM, checksum_of(block, HEADER_BYTES - 4));
    bool is_written = write_through(file, block, HEADER_BYTES + stored_size, error);
    free(block);
    return is_written;
}

static bool read_start(FILE *file, uint32_t *version, fh_error *error) {
    uint8_t start[START_BYTES];
    size_t size = fread(start, 1, sizeof start, file);
    if (ferror(file)) {
        return fh_fail(error, FH_ERROR_IO, "cannot read: %s", strerror(errno));
    }
    if (size < sizeof start || memcmp(start, signature, sizeof signature) != 0) {
        return fh_fail(error, FH_ERROR_INVALID, "%s",
                       size ? "not a Foothold replay" : "the file is empty");
    }
    *version = load_number(start + sizeof signature, 0);
    return (*version >= 1 && *version <= VERSION) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "a replay of version %" PRIu32 "; this release reads up to version %d", *version,
                   VERSION);
}

static bool parse_header(const uint8_t *header, fh_block_entry *entry) {
    entry->label = (fh_block_label){load_number(header, KIND),
                                    (uint64_t)load_number(header, TICK_HIGH) << 32 |
                                        load_number(header, TICK_LOW),
                                    load_number(header, TICKS)};
    entry->size = load_number(header, SIZE);
    entry->stored_size = load_number(header, STORED_SIZE);
    entry->checksum = load_number(header, CHECKSUM);
    return load_number(header, HEADER_CHECKSUM) == checksum_of(header, HEADER_BYTES - 4) &&
           entry->size <= FH_MAX_REPLAY_BLOCK_BYTES && entry->stored_size > 0 &&
           entry->stored_size <= 2 * FH_MAX_REPLAY_BLOCK_BYTES &&
           entry->size / BEST_COMPRESSION_RATIO <= entry->stored_size;
}

static bool skip_content(FILE *file, fh_block_entry *entry) {
    return fgetpos(file, &entry->content) == 0 &&
           fseek(file, (long)entry->stored_size - 1, SEEK_CUR) == 0 && getc(file) != EOF;
}

bool fh_blocks_open(fh_block_file *blocks, const char *path, fh_error *error) {
    *blocks = (fh_block_file){.file = fopen(path, "rb")};
    if (!blocks->file) {
        return fh_fail(error, FH_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    if (!read_start(blocks->file, &blocks->version, error)) {
        return false;
    }
    fh_list list = {0};
    fh_block_entry entry = {.offset = START_BYTES};
    for (uint8_t header[HEADER_BYTES]; fread(header, sizeof header, 1, blocks->file) == 1;) {
        if (!parse_header(header, &entry)) {
            blocks->damaged_at = entry.offset;
            break;
        }
        if (!skip_content(blocks->file, &entry)) {
            break;
        }
        if (!fh_list_push(&list, &entry, error)) {
            return false;
        }
        blocks->entries = list.items;
        blocks->count = list.count;
        entry.offset += HEADER_BYTES + entry.stored_size;
    }
    return true;
}

void fh_blocks_close(fh_block_file *blocks) {
    if (blocks->file) {
        (void)fclose(blocks->file);
    }
    free(blocks->entries);
}

bool fh_blocks_fail(uint64_t offset, fh_error *error) {
    return fh_fail(error, FH_ERROR_INVALID, "the block at byte %" PRIu64 " is damaged", offset);
}

static bool unpack(FILE *file, const fh_block_entry *entry, uint8_t *stored, uint8_t *content) {
    uLong size = entry->size + 1;
    return fsetpos(file, &entry->content) == 0 && fread(stored, entry->stored_size, 1, file) == 1 &&
           checksum_of(stored, entry->stored_size) == entry->checksum &&
           uncompress(content, &size, stored, entry->stored_size) == Z_OK && size == entry->size;
}

uint8_t *fh_blocks_load(const fh_block_file *blocks, int index, fh_error *error) {
    const fh_block_entry *entry = &blocks->entries[index];
    uint8_t *stored = malloc(entry->stored_size);
    uint8_t *content = malloc((size_t)entry->size + 1);
    bool is_loaded = stored && content ? unpack(blocks->file, entry, stored, content) ||
                                             fh_blocks_fail(entry->offset, error)
                                       : fh_fail_memory(error);
    free(stored);
    if (!is_loaded) {
        free(content);
        return NULL;
    }
    return content;
}
