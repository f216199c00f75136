#include "index/provenance.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static Stamp stamp_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (Stamp){status.st_size, status.st_mtim, status.st_ctim}
                                    : (Stamp){0};
}

static bool same_stamp(Stamp a, Stamp b)
{
    return text_equal(KEY(a), KEY(b));
}

void provenance_add(Provenance *provenance, const char *path)
{
    *PUSH(provenance->inputs) = (StampedFile){path, stamp_of(path)};
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* The kernel's clock for files moves in steps of up to 10 ms, and Lustre's in seconds. */
void provenance_let_settle(const Provenance *provenance)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    double wait = 0;
    EACH (input, provenance->inputs) {
        double step = input->stamp.changed.tv_nsec ? 0.02 : 1.02;
        double left = seconds_of(input->stamp.changed) + step - seconds_of(now);
        wait = MAX(wait, MIN(left, step));
    }
    usleep((useconds_t)(wait * 1e6));
}

static bool is_after(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

/* Companions have no stamp from before the load, since only that finds them. */
const char *provenance_changed(const Provenance *provenance, const Trace *trace,
                               struct timespec begun)
{
    Dict stamped = {0};
    const char *changed = NULL;
    EACH (input, provenance->inputs) {
        dict_put(&stamped, 0, text_of(input->path));
        if (!input->by_name && !same_stamp(input->stamp, stamp_of(input->path)))
            changed = input->path;
    }
    EACH (path, trace->files) {
        bool is_new = access(*path, F_OK) != 0 || is_after(stamp_of(*path).changed, begun);
        changed = is_new && !dict_find(&stamped, 0, text_of(*path)) ? *path : changed;
    }
    EACH (path, trace->watched)
        if (is_after(stamp_of(*path).changed, begun))
            changed = *path;
    dict_free(&stamped);
    return changed;
}

static void pass_provenance(Stream *stream, Provenance *provenance)
{
    stream_text(stream, &provenance->options);
    stream_text(stream, &provenance->real_paths);
    STREAM_ARRAY(stream, provenance->inputs);
    EACH (input, provenance->inputs) {
        stream_string(stream, &input->path);
        stream_require(stream, input->path != NULL);
    }
}

static void write_stamp(Stream *stream, const char *path)
{
    Stamp stamp = stamp_of(path);
    STREAM(stream, stamp);
}

void provenance_write(const Provenance *provenance, const Trace *trace, Stream *stream)
{
    pass_provenance(stream, (Provenance *)provenance);
    EACH (path, trace->files)
        write_stamp(stream, *path);
    EACH (path, trace->watched)
        write_stamp(stream, *path);
}

static bool is_unchanged(const char *path, Stamp then, Stamp now, Error *error)
{
    return same_stamp(then, now) || FAIL(error, ERROR_UNAVAILABLE, "%s %s", path,
                                         same_stamp(now, (Stamp){0})    ? "is gone"
                                         : same_stamp(then, (Stamp){0}) ? "is new"
                                                                        : "has changed");
}

static bool options_are_same(Text then, Text now, Error *error)
{
    while (then.size || now.size) {
        Text old = text_cut(&then, '\n'), new = text_cut(&now, '\n');
        if (text_equal(old, new))
            continue;
        Text name = text_word(&new);
        return FAIL(error, ERROR_USAGE, "it was made with another %.*s", WHOLE(name));
    }
    return true;
}

static Text input_name(const Provenance *provenance, size_t i)
{
    return i < provenance->inputs.count ? path_name(text_of(provenance->inputs.at[i].path))
                                        : TEXT("");
}

static bool has_input(const Provenance *provenance, Text name)
{
    for (size_t i = 0; i < provenance->inputs.count; i++)
        if (text_equal(input_name(provenance, i), name))
            return true;
    return false;
}

/* `i` is the first place at which the two lists differ. */
static bool fail_as_other_files(const Provenance *then, const Provenance *now, size_t i,
                                Error *error)
{
    Text old = input_name(then, i), new = input_name(now, i);
    if (new.size && !has_input(then, new))
        return FAIL(error, ERROR_UNAVAILABLE, "it was made without the file %.*s", WHOLE(new));
    if (old.size && !has_input(now, old))
        return FAIL(error, ERROR_UNAVAILABLE, "it was made with the file %.*s too", WHOLE(old));
    return FAIL(error, ERROR_UNAVAILABLE, "it was made from other files, or in another order");
}

static bool inputs_are_same(const Provenance *then, const Provenance *now, Error *error)
{
    if (!options_are_same(then->options, now->options, error))
        return false;
    for (size_t i = 0; i < MAX(then->inputs.count, now->inputs.count); i++) {
        if (i >= MIN(then->inputs.count, now->inputs.count) ||
            !text_equal(input_name(then, i), input_name(now, i)))
            return fail_as_other_files(then, now, i, error);
        const StampedFile *new = &now->inputs.at[i];
        if (!is_unchanged(new->path, then->inputs.at[i].stamp, new->stamp, error))
            return false;
    }
    return !then->real_paths.size || text_equal(then->real_paths, now->real_paths) ||
           FAIL(error, ERROR_UNAVAILABLE,
                "the files have moved, and their paths say what they hold");
}

/* The same files may be named from another directory. */
typedef struct {
    const Provenance *then, *now;
    Dict inputs; /* one more than the number of each, by its old path */
    Trace *trace;
} Respelling;

/* A file that the load came upon lies beside or below an input, and keeps its place there. */
static const char *respelled(const Respelling *respelling, const char *path)
{
    Arena *arena = &respelling->trace->arena;
    const uint64_t *number = dict_find(&respelling->inputs, 0, text_of(path));
    if (number)
        return text_keep(arena, text_of(respelling->now->inputs.at[*number - 1].path)).at;
    for (size_t i = 0; i < respelling->then->inputs.count; i++) {
        Text old = path_directory(text_of(respelling->then->inputs.at[i].path));
        Text new = path_directory(text_of(respelling->now->inputs.at[i].path));
        if (strncmp(path, old.at, old.size) == 0 && (old.size || *path != '/'))
            return text_format(arena, "%.*s%s", WHOLE(new), path + old.size).at;
    }
    return path;
}

static void respell_in_problem(Problem *problem, const char *old, const char *new)
{
    char *message = problem->message, spelled[sizeof problem->message];
    message[sizeof spelled - 1] = '\0';
    const char *at = strstr(message, old);
    if (!at || (at > message && at[-1] != ' ') || at[strlen(old)] != ':')
        return;
    if (snprintf(spelled, sizeof spelled, "%.*s%s%s", (int)(at - message), message, new,
                 at + strlen(old)) > 0)
        memcpy(message, spelled, sizeof spelled);
}

static void respell(const Respelling *respelling, const char **path)
{
    const char *old = *path ? *path : "", *new = *path = respelled(respelling, old);
    ProblemGroup *groups = respelling->trace->problems.kinds;
    for (size_t kind = 0; groups && strcmp(old, new) != 0 && kind < PROBLEM_KIND_COUNT; kind++)
        for (size_t i = 0; i < MIN(groups[kind].count, PROBLEM_EXAMPLES); i++)
            respell_in_problem(&groups[kind].first[i], old, new);
}

static void respell_all(const Provenance *then, const Provenance *now, Trace *trace)
{
    Respelling respelling = {then, now, .trace = trace};
    for (size_t i = 0; i < then->inputs.count; i++)
        *dict_put(&respelling.inputs, 0, text_of(then->inputs.at[i].path)) = i + 1;
    EACH (path, trace->files)
        respell(&respelling, path);
    EACH (path, trace->watched)
        respell(&respelling, path);
    EACH (file, trace->left_out)
        respell(&respelling, &file->path);
    trace->title = text_keep(&trace->arena, text_of(now->title)).at;
    dict_free(&respelling.inputs);
}

static bool is_as_stamped(Stream *stream, const char *path, Error *error)
{
    Stamp stamp;
    STREAM(stream, stamp);
    return is_unchanged(path, stamp, stamp_of(path), error);
}

bool provenance_check(const Provenance *now, Trace *trace, Stream *stream, Error *error)
{
    Provenance then = {0};
    pass_provenance(stream, &then);
    bool same = !stream->failed && inputs_are_same(&then, now, error);
    if (same)
        respell_all(&then, now, trace);
    free(then.inputs.at);
    EACH (path, trace->files)
        same = same && is_as_stamped(stream, *path, error);
    EACH (path, trace->watched)
        same = same && is_as_stamped(stream, *path, error);
    return same;
}
