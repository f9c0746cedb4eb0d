#include "server/host/log.h"

#include "platform/platform.h"
#include "server/host/worker.h"
#include "shared/base/hash.h"
#include "shared/base/limits.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KINDS = 64, LONGEST_MESSAGE = 1023, SECONDS_BETWEEN_SUMMARIES = 5 };

const char *const fh_log_formats[] = {"text", "json", NULL};
const char *const fh_log_levels[] = {"debug", "info", "warning", "error", NULL};

typedef struct kind {
    double debt, paid_at; /* in lines; it is paid off at the allowed rate */
    uint64_t left_out;
    char word[24];
} kind;

struct fh_logbook {
    fh_worker worker;
    int descriptor;
    bool is_journal;
    fh_log_format format;
    fh_log_level lowest;
    kind kinds[KINDS];
    uint64_t unread;    /* lines for which the queue had no room */
    double summary_due; /* infinite while nothing has been left out */
    size_t queued;
    char queue[FH_LOG_QUEUE_BYTES], leaving[FH_LOG_QUEUE_BYTES];
};

/* systemd names the stream that it reads, stamps each line itself and takes a level from it. */
static bool is_journal(int descriptor) {
    const char *named = getenv("JOURNAL_STREAM");
    struct stat info;
    if (!named || fstat(descriptor, &info) != 0) {
        return false;
    }
    char ours[48];
    (void)snprintf(ours, sizeof ours, "%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
    return strcmp(named, ours) == 0;
}

static void stamp(char *out, size_t capacity) {
    struct timespec now;
    struct tm parts = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    (void)gmtime_r(&now.tv_sec, &parts);
    size_t length = strftime(out, capacity, "%Y-%m-%dT%H:%M:%S", &parts);
    (void)snprintf(out + length, capacity - length, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

/* The message is printable, so only these two need escaping. */
static void escape(const char *message, char *out) {
    for (; *message; message++) {
        if (*message == '"' || *message == '\\') {
            *out++ = '\\';
        }
        *out++ = *message;
    }
    *out = '\0';
}

/* False if there is no room. */
static bool enqueue(fh_logbook *book, fh_log_level level, const char *message) {
    static const int priorities[] = {7, 6, 4, 3};
    char text[LONGEST_MESSAGE + 1], escaped[2 * sizeof text], time[40];
    (void)snprintf(text, sizeof text, "%s", message);
    fh_make_printable(text);
    stamp(time, sizeof time);
    char *end = book->queue + book->queued;
    size_t room = sizeof book->queue - book->queued;
    int length = 0;
    if (book->format == FH_LOG_JSON) {
        escape(text, escaped);
        length = snprintf(end, room, "{\"time\":\"%s\",\"level\":\"%s\",\"message\":\"%s\"}\n",
                          time, fh_log_levels[level], escaped);
    } else if (book->is_journal) {
        length = snprintf(end, room, "<%d>%s\n", priorities[level], text);
    } else {
        length = snprintf(end, room, "%s %-7s %s\n", time, fh_log_levels[level], text);
    }
    bool fits = (size_t)length < room;
    book->queued += fits ? (size_t)length : 0;
    return fits;
}

static bool is_within_rate(fh_logbook *book, fh_log_level level, const char *message, double now) {
    size_t length = strcspn(message, " :");
    kind *same = &book->kinds[fh_hash_bytes(FH_HASH_START + level, message, length) % KINDS];
    same->debt = fmax(0, same->debt - (now - same->paid_at) * FH_LOG_LINES_A_SECOND);
    same->paid_at = now;
    if (same->debt + 1 <= FH_LOG_BURST_LINES) {
        same->debt++;
        return true;
    }
    same->left_out++;
    (void)snprintf(same->word, sizeof same->word, "%.*s", (int)length, message);
    return false;
}

static void take_line(void *user, fh_log_level level, const char *message) {
    fh_logbook *book = user;
    double now = fh_clock_now();
    fh_worker_lock(&book->worker);
    if (level >= book->lowest) {
        bool is_allowed = is_within_rate(book, level, message, now);
        bool is_queued = is_allowed && enqueue(book, level, message);
        book->unread += is_allowed && !is_queued;
        bool is_first_loss = !is_queued && isinf(book->summary_due);
        if (is_first_loss) {
            book->summary_due = now + SECONDS_BETWEEN_SUMMARIES;
        }
        if (is_queued || is_first_loss) {
            fh_worker_wake(&book->worker);
        }
    }
    fh_worker_unlock(&book->worker);
}

/* The queue is empty, so these fit. */
static void summarise(fh_logbook *book) {
    char text[128];
    for (kind *each = book->kinds; each < book->kinds + KINDS; each++) {
        if (each->left_out > 0) {
            (void)snprintf(text, sizeof text, "left out %" PRIu64 " more lines starting \"%s\"",
                           each->left_out, each->word);
            (void)enqueue(book, FH_LOG_WARNING, text);
            each->left_out = 0;
        }
    }
    if (book->unread > 0) {
        (void)snprintf(text, sizeof text, "left out %" PRIu64 " lines while the log was not read",
                       book->unread);
        (void)enqueue(book, FH_LOG_WARNING, text);
        book->unread = 0;
    }
    book->summary_due = INFINITY;
}

static void write_all(int descriptor, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){descriptor, POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return;
        }
    }
}

static void write_lines(void *user) {
    fh_logbook *book = user;
    fh_worker *worker = &book->worker;
    fh_worker_lock(worker);
    for (;;) {
        if (book->queued == 0 && (worker->is_stopping || fh_clock_now() >= book->summary_due)) {
            summarise(book);
        }
        size_t size = book->queued;
        if (size > 0) {
            memcpy(book->leaving, book->queue, size);
            book->queued = 0;
            fh_worker_unlock(worker);
            write_all(book->descriptor, book->leaving, size);
            fh_worker_lock(worker);
        } else if (worker->is_stopping) {
            break;
        } else {
            fh_worker_wait(worker, book->summary_due);
        }
    }
    fh_worker_unlock(worker);
}

fh_logbook *fh_logbook_open(int descriptor, fh_error *error) {
    fh_logbook *book = calloc(1, sizeof *book);
    if (!book) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    book->descriptor = descriptor;
    book->is_journal = is_journal(descriptor);
    book->lowest = FH_LOG_INFO;
    book->summary_due = INFINITY;
    if (!fh_worker_start(&book->worker, write_lines, book, error)) {
        free(book);
        return NULL;
    }
    return book;
}

void fh_logbook_close(fh_logbook *book) {
    if (book && fh_worker_stop(&book->worker, 1)) {
        free(book);
    }
}

void fh_logbook_configure(fh_logbook *book, fh_log_format format, fh_log_level lowest) {
    fh_worker_lock(&book->worker);
    book->format = format;
    book->lowest = lowest;
    fh_worker_unlock(&book->worker);
}

fh_logger fh_logbook_logger(fh_logbook *book) {
    return (fh_logger){take_line, book};
}

void fh_logbook_insist(fh_logbook *book, const char *format, ...) {
    char message[LONGEST_MESSAGE + 1];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fh_worker_lock(&book->worker);
    (void)enqueue(book, FH_LOG_INFO, message);
    fh_worker_wake(&book->worker);
    fh_worker_unlock(&book->worker);
}
