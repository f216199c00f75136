#include "base/output.h"

#include "base/descriptor.h"
#include "base/gate.h"
#include "base/mapping.h"

#include <errno.h>
#include <unistd.h>

enum { DRAIN_BYTES = 256 << 10, MOST_HELD_BYTES = 16 << 20 };

static bool fail_to_write(const Output *output, Error *error)
{
    return FAIL(error, errno == EPIPE || errno == ECANCELED ? ERROR_STOPPED : ERROR_IO,
                "cannot write %s: %s", output->name, strerror(errno));
}

bool output_open(Output *output, const char *path, Work *work, Error *error)
{
    bool standard = !path || strcmp(path, "-") == 0;
    *output = (Output){.file = -1, .name = standard ? "the output" : path, .work = work};
    const Codec *codec = codec_for_path(text_of(path));
    if (codec && !codec->encoder.begin)
        return FAIL(error, ERROR_IO, "cannot write %s: this build lacks %s; use a pipe into %s",
                    path, codec->library, codec->name);
    output->file = standard ? dup(STDOUT_FILENO)
                            : destination_open(&output->destination, path, output->temporary, work);
    if (output->file < 0)
        return fail_to_write(output, error);
    output->encoder = codec ? &codec->encoder : NULL;
    output->encoding = codec ? codec->encoder.begin() : NULL;
    return true;
}

static void write_to_file(Output *output, Text bytes)
{
    if (!output->error.kind && !descriptor_write(output->file, bytes, output->work))
        fail_to_write(output, &output->error);
}

static void write_held(Output *output)
{
    write_to_file(output, buffer_text(&output->held));
    buffer_free(&output->held);
}

/* If an index file turns out to be damaged, the command starts again. What has gone into a pipe
 * cannot be taken back, so it is held until it is complete, or so long that checking all pays. */
static void write_bytes(Output *output, Text bytes)
{
    if (!output->held.count && (output->temporary[0] || !mapping_is_in_doubt())) {
        write_to_file(output, bytes);
        return;
    }
    buffer_add(&output->held, bytes);
    if (output->held.count < MOST_HELD_BYTES)
        return;
    mapping_end_doubt(output->work ? output->work->jobs : 1);
    write_held(output);
}

/* Without text, this ends the stream. */
static void write_encoded(Output *output, Text text)
{
    Transfer transfer = {.input = text, .last = !text.size};
    CoderStatus status = CODER_MORE;
    while (status == CODER_MORE && (transfer.input.size || transfer.last) && !output->error.kind) {
        transfer.output = buffer_room(&output->encoded, DRAIN_BYTES);
        transfer.room = DRAIN_BYTES;
        status = output->encoder->step(output->encoding, &transfer);
        write_bytes(output, text_between(output->encoded.at, transfer.output));
    }
    if (status >= CODER_DAMAGED)
        error_set(&output->error, ERROR_IO, "cannot compress %s", output->name);
}

static void write_now(Output *output, Text text)
{
    if (text.size)
        (output->encoder ? write_encoded : write_bytes)(output, text);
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
    if (output->file >= 0 && output->encoder)
        write_encoded(output, TEXT(""));
    if (output->held.count)
        write_held(output);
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
    if (output->replaces_input && destination_is_changing(&output->destination))
        return FAIL(error, ERROR_IO,
                    "%s is still being written, so it is left as it is; try again once it is "
                    "complete, or use -o",
                    output->name);
    return destination_commit(&output->destination, output->temporary, error);
}

static void *close_file(void *file)
{
    close(*(int *)file);
    free(file);
    return NULL;
}

void output_close(Output *output)
{
    if (output->temporary[0])
        unlink(output->temporary);
    /* It is the close that frees the blocks of a file without a name. */
    if (output->file >= 0 && output->temporary[0] && output->work && work_stopped(output->work))
        work_in_background(close_file, memcpy(NEW(int, 1), &output->file, sizeof(int)));
    else if (output->file >= 0)
        close(output->file);
    output->file = -1;
    output->temporary[0] = '\0';
    if (output->encoder)
        output->encoder->end(output->encoding);
    output->encoder = NULL;
    buffer_free(&output->encoded);
    buffer_free(&output->held);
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
