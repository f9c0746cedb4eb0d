#include "platform/platform.h"
#include "shared/base/assert.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <winsock2.h>

/* ENet asks for a timer of one millisecond while it is in use. */
static int milliseconds_of(double seconds) {
    return seconds > 0 ? (int)ceil(fmin(seconds, 1e6) * 1000) : 0;
}

double fh_clock_now(void) {
    LARGE_INTEGER count, frequency;
    (void)QueryPerformanceCounter(&count);
    (void)QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double fh_millisecond_phase(void) {
    return 0;
}

int64_t fh_calendar_now(void) {
    return _time64(NULL);
}

void fh_sleep(double seconds) {
    Sleep((DWORD)milliseconds_of(seconds));
}

/* The older of Windows' C libraries does not know fopen's "x". */
FILE *fh_file_create_new(const char *path) {
    int descriptor = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    FILE *file = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    if (descriptor >= 0 && !file) {
        (void)_close(descriptor);
    }
    return file;
}

void fh_sockets_wait(const fh_socket *sockets, int count, double seconds, bool *readable) {
    FH_ASSERT(count <= FH_MAX_WAITED_SOCKETS);
    if (count == 0) {
        fh_sleep(seconds);
        return;
    }
    WSAPOLLFD waits[FH_MAX_WAITED_SOCKETS];
    for (int i = 0; i < count; i++) {
        waits[i] = (WSAPOLLFD){.fd = sockets[i], .events = POLLRDNORM};
    }
    int ready = WSAPoll(waits, (ULONG)count, milliseconds_of(seconds));
    for (int i = 0; i < count; i++) {
        readable[i] = ready > 0 && waits[i].revents != 0;
    }
}

int fh_socket_receive_buffer_bytes(fh_socket socket) {
    int bytes = 0;
    int size = sizeof bytes;
    return getsockopt(socket, SOL_SOCKET, SO_RCVBUF, (char *)&bytes, &size) == 0 ? bytes : -1;
}

const char *fh_socket_failure(void) {
    switch (WSAGetLastError()) {
    case WSAEADDRINUSE:
        return "the port is in use";
    case WSAEADDRNOTAVAIL:
        return "this machine has no such address";
    case WSAEACCES:
        return "the port is reserved, or this user may not open it";
    case WSAENETDOWN:
        return "the network is down";
    case WSAEMFILE:
    case WSAENOBUFS:
        return "Windows has run out of sockets";
    default:
        return "Windows refused";
    }
}
#endif
