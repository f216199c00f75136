#include "base/output.h"

#include "base/gate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAIN_BYTES = 256 << 10 };

static bool fail_to_write(const Output *output, Error *error)
{
    return FAIL(error, errno == EPIPE ? ERROR_STOPPED : ERROR_IO, "cannot write %s: %s",
                output->name, strerror(errno));
}

static int open_temporary(Output *output)
{
    const char *slash = strrchr(output->path, '/');
    int directory = slash ? (int)(slash + 1 - output->path) : 0;
    for (int attempt = 0;; attempt++) {
        snprintf(output->temporary, sizeof output->temporary, "%.*s.ranklet-%d-%d", directory,
                 output->path, (int)getpid(), attempt);
        int file = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0)
            return file;
        output->temporary[0] = '\0';
        if (errno != EEXIST)
            return -1;
    }
}

static int open_file(Output *output, const char *path)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* A device or a pipe cannot be replaced, only written to. */
    if (exists && !S_ISREG(old.st_mode))
        return open(path, O_WRONLY | O_CLOEXEC);
    if (exists && (access(path, W_OK) != 0 || !realpath(path, output->path)))
        return -1;
    if (!exists && snprintf(output->path, sizeof output->path, "%s", path) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int file = open_temporary(output);
    if (file >= 0 && exists)
        fchmod(file, old.st_mode & 0777);
    return file;
}

bool output_open(Output *output, const char *path, Error *error)
{
    bool standard = !path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    *output = (Output){.name = standard ? "the output" : path};
    output->file = standard ? dup(STDOUT_FILENO) : open_file(output, path);
    return output->file >= 0 || fail_to_write(output, error);
}

static void write_now(Output *output, Text text)
{
    while (text.size && !output->error.kind) {
        ssize_t written = TEMP_FAILURE_RETRY(write(output->file, text.at, text.size));
        if (written < 0)
            fail_to_write(output, &output->error);
        text = text_after(text, (size_t)MAX(written, 0));
    }
}

static void write_pending(Output *output)
{
    if (output->file < 0)
        return;
    write_now(output, buffer_text(&output->pending));
    output->pending.count = 0;
}

void output_drain(Output *output)
{
    if (output->pending.count >= DRAIN_BYTES)
        write_pending(output);
}

void output_write(Output *output, Text text)
{
    if (output->file < 0 || text.size < DRAIN_BYTES / 8) {
        buffer_add(&output->pending, text);
        output_drain(output);
        return;
    }
    write_pending(output);
    write_now(output, text);
}

bool output_flush(Output *output, Error *error)
{
    write_pending(output);
    if (output->file >= 0 && output->replaces_input && fsync(output->file) != 0 &&
        !output->error.kind)
        fail_to_write(output, &output->error);
    /* Network file systems report a full disk only when the file is closed. */
    if (output->file >= 0 && close(output->file) != 0 && !output->error.kind)
        fail_to_write(output, &output->error);
    output->file = -1;
    if (output->error.kind)
        *error = output->error;
    return !output->error.kind;
}

bool output_commit(Output *output, Error *error)
{
    if (!output_flush(output, error))
        return false;
    if (output->temporary[0] && rename(output->temporary, output->path) != 0)
        return fail_to_write(output, error);
    output->temporary[0] = '\0';
    return true;
}

void output_close(Output *output)
{
    if (output->file >= 0)
        close(output->file);
    output->file = -1;
    if (output->temporary[0])
        unlink(output->temporary);
    output->temporary[0] = '\0';
    buffer_free(&output->pending);
}

typedef struct {
    Output *output;
    Work *work;
    OutputPiece *make;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool failed;
    Gate gate;
} Pieces;

static void write_pieces(void *context, size_t item, size_t worker)
{
    (void)item;
    Pieces *pieces = context;
    Buffer buffer = {0};
    while (!pieces->failed && !work_stopped(pieces->work)) {
        size_t piece = pieces->next++;
        if (piece >= pieces->count)
            break;
        buffer.count = 0;
        pieces->make(pieces->context, piece, worker, &buffer);
        gate_enter(&pieces->gate, piece);
        output_write(pieces->output, buffer_text(&buffer));
        pieces->failed = pieces->output->error.kind != ERROR_NONE;
        pieces->work->done++;
        gate_leave(&pieces->gate);
    }
    buffer_free(&buffer);
}

void output_pieces(Output *output, Work *work, size_t count, OutputPiece *make, void *context)
{
    Pieces pieces = {.output = output,
                     .work = work,
                     .make = make,
                     .context = context,
                     .count = count,
                     .gate = GATE_INITIALIZER};
    work_begin(work, count);
    work_all(work, MIN(count, work->jobs), write_pieces, &pieces);
    if (!output->error.kind && work_stopped(work))
        error_set(&output->error, ERROR_STOPPED, "stopped; nothing was written");
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    bool known = strcmp(a, "-") == 0 ? fstat(STDIN_FILENO, &first) == 0 : stat(a, &first) == 0;
    return known && stat(b, &second) == 0 && S_ISREG(second.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
