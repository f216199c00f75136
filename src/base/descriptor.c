#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MS = 20 };

/* Waits a little. Returns false once the work is stopped. */
static bool linger(struct pollfd *watched, Work *work)
{
    if (work && work_stopped(work)) {
        errno = ECANCELED;
        return false;
    }
    poll(watched, 1, PATIENCE_MS);
    return true;
}

static bool await(int file, short event, Work *work)
{
    struct pollfd watched = {.fd = file, .events = event};
    poll(&watched, 1, 0);
    while (!watched.revents)
        if (!linger(&watched, work))
            return false;
    return true;
}

static bool lacks_reader(const char *path)
{
    struct stat status;
    return errno == ENXIO && stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

int descriptor_open(const char *path, int flags, Work *work)
{
    int file;
    do
        file = open(path, flags | O_NONBLOCK | O_CLOEXEC);
    while (file < 0 && (errno == EWOULDBLOCK || lacks_reader(path)) &&
           linger(&(struct pollfd){.fd = -1}, work));
    return file;
}

ssize_t descriptor_read(int file, void *into, size_t size, Work *work)
{
    ssize_t got;
    do
        got = await(file, POLLIN, work) ? read(file, into, size) : -1;
    while (got < 0 && (errno == EINTR || errno == EAGAIN));
    return got;
}

bool descriptor_write(int file, Text text, Work *work)
{
    while (text.size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, text.at, text.size));
        if (written < 0 && (errno != EAGAIN || !await(file, POLLOUT, work)))
            return false;
        text = text_after(text, (size_t)MAX(written, 0));
    }
    return true;
}
