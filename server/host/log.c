#include "server/host/log.h"

#include "platform/platform.h"
#include "shared/base/hash.h"
#include "shared/base/limits.h"
#include "shared/base/token_bucket.h"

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
    fh_token_bucket lines;
    uint64_t left_out;
    char word[24];
} kind;

struct fh_host_log {
    fh_thread *thread;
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
static bool enqueue(fh_host_log *self, fh_log_level level, const char *message) {
    static const int priorities[] = {7, 6, 4, 3};
    char text[LONGEST_MESSAGE + 1], escaped[2 * sizeof text], time[40];
    (void)snprintf(text, sizeof text, "%s", message);
    fh_make_printable(text);
    stamp(time, sizeof time);
    char *end = self->queue + self->queued;
    size_t room = sizeof self->queue - self->queued;
    int length = 0;
    if (self->format == FH_LOG_JSON) {
        escape(text, escaped);
        length = snprintf(end, room, "{\"time\":\"%s\",\"level\":\"%s\",\"message\":\"%s\"}\n",
                          time, fh_log_levels[level], escaped);
    } else if (self->is_journal) {
        length = snprintf(end, room, "<%d>%s\n", priorities[level], text);
    } else {
        length = snprintf(end, room, "%s %-7s %s\n", time, fh_log_levels[level], text);
    }
    bool fits = (size_t)length < room;
    self->queued += fits ? (size_t)length : 0;
    return fits;
}

static bool is_within_rate(fh_host_log *self, fh_log_level level, const char *message, double now) {
    size_t length = strcspn(message, " :");
    kind *same = &self->kinds[fh_hash_bytes(FH_HASH_START + level, message, length) % KINDS];
    if (fh_bucket_take(&same->lines, (fh_rate){FH_LOG_LINES_A_SECOND, FH_LOG_BURST_LINES}, now)) {
        return true;
    }
    same->left_out++;
    (void)snprintf(same->word, sizeof same->word, "%.*s", (int)length, message);
    return false;
}

static void take_line(void *user, fh_log_level level, const char *message) {
    fh_host_log *self = user;
    double now = fh_clock_now();
    fh_thread_lock(self->thread);
    if (level >= self->lowest) {
        bool is_allowed = is_within_rate(self, level, message, now);
        bool is_queued = is_allowed && enqueue(self, level, message);
        self->unread += is_allowed && !is_queued;
        bool is_first_loss = !is_queued && isinf(self->summary_due);
        if (is_first_loss) {
            self->summary_due = now + SECONDS_BETWEEN_SUMMARIES;
        }
        if (is_queued || is_first_loss) {
            fh_thread_wake(self->thread);
        }
    }
    fh_thread_unlock(self->thread);
}

/* The queue is empty, so these fit. */
static void summarise(fh_host_log *self) {
    char text[128];
    for (kind *each = self->kinds; each < self->kinds + KINDS; each++) {
        if (each->left_out > 0) {
            (void)snprintf(text, sizeof text, "left out %" PRIu64 " more lines starting \"%s\"",
                           each->left_out, each->word);
            (void)enqueue(self, FH_LOG_WARNING, text);
            each->left_out = 0;
        }
    }
    if (self->unread > 0) {
        (void)snprintf(text, sizeof text, "left out %" PRIu64 " lines while the log was not read",
                       self->unread);
        (void)enqueue(self, FH_LOG_WARNING, text);
        self->unread = 0;
    }
    self->summary_due = INFINITY;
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

static void write_lines(fh_thread *thread, void *user) {
    fh_host_log *self = user;
    fh_thread_lock(thread);
    for (;;) {
        if (self->queued == 0 &&
            (fh_thread_is_stopping(thread) || fh_clock_now() >= self->summary_due)) {
            summarise(self);
        }
        size_t size = self->queued;
        if (size > 0) {
            memcpy(self->leaving, self->queue, size);
            self->queued = 0;
            fh_thread_unlock(thread);
            write_all(self->descriptor, self->leaving, size);
            fh_thread_lock(thread);
        } else if (fh_thread_is_stopping(thread)) {
            break;
        } else {
            fh_thread_wait(thread, self->summary_due);
        }
    }
    fh_thread_unlock(thread);
}

fh_host_log *fh_host_log_open(int descriptor, fh_error *error) {
    fh_host_log *self = calloc(1, sizeof *self);
    if (!self) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    self->descriptor = descriptor;
    self->is_journal = is_journal(descriptor);
    self->lowest = FH_LOG_INFO;
    self->summary_due = INFINITY;
    self->thread = fh_thread_start(write_lines, self, error);
    if (!self->thread) {
        free(self);
        return NULL;
    }
    return self;
}

void fh_host_log_close(fh_host_log *self) {
    if (self && fh_thread_stop(self->thread, 1)) {
        free(self);
    }
}

void fh_host_log_configure(fh_host_log *self, fh_log_format format, fh_log_level lowest) {
    fh_thread_lock(self->thread);
    self->format = format;
    self->lowest = lowest;
    fh_thread_unlock(self->thread);
}

fh_logger fh_host_log_logger(fh_host_log *self) {
    return (fh_logger){take_line, self};
}

void fh_host_log_always(fh_host_log *self, const char *format, ...) {
    char message[LONGEST_MESSAGE + 1];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fh_thread_lock(self->thread);
    (void)enqueue(self, FH_LOG_INFO, message);
    fh_thread_wake(self->thread);
    fh_thread_unlock(self->thread);
}
