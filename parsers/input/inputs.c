#include "parsers/input/inputs.h"

#include "base/codecs.h"
#include "base/sort.h"
#include "index/index_file.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

enum { DEEPEST_DIRECTORY = 4 };

static void add_entry(Inputs *inputs, const char *path, int depth);

static int by_path(const void *a, const void *b)
{
    return text_compare(text_of(*(const char *const *)a), text_of(*(const char *const *)b));
}

/* Returns false, with errno set, if it cannot be listed. */
static bool add_directory(Inputs *inputs, const char *path, int depth)
{
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    Paths entries = {0};
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            *PUSH(entries) = text_format(&inputs->arena, "%s%s%s", path,
                                         text_ends(text_of(path), "/") ? "" : "/", entry->d_name)
                                 .at;
    closedir(directory);
    SORT(entries, by_path);
    EACH (entry, entries)
        add_entry(inputs, *entry, depth + 1);
    free((void *)entries.at);
    return true;
}

static bool is_new(Inputs *inputs, const struct stat *status)
{
    FileId id = {status->st_dev, status->st_ino};
    return !(*dict_put(&inputs->known, 0, KEY(id)))++;
}

static Input *add_file(Inputs *inputs, const char *path, const struct stat *status, bool found)
{
    bool regular = S_ISREG(status->st_mode);
    *PUSH(*inputs) = (Input){.path = path,
                             .found = found,
                             .regular = regular,
                             .size = regular ? (uint64_t)status->st_size : 0};
    return &LAST(*inputs);
}

static void leave_out(Inputs *inputs, const char *path, const char *reason, Loss loss)
{
    input_leave_out(add_file(inputs, path, &(struct stat){0}, true),
                    text_keep(&inputs->arena, text_of(reason)).at, loss);
}

/* Returns false unless the path is part of a trace whose format opens its own files. */
static bool add_located(Inputs *inputs, const char *path)
{
    for (const Format *const *format = inputs->formats; format && *format; format++) {
        const char *located = (*format)->read_path ? (*format)->locate(path, &inputs->arena) : NULL;
        if (!located)
            continue;
        if (!inputs->asked || strcmp(inputs->asked, (*format)->name) == 0)
            return inputs_add_whole(inputs, located, *format, &(Error){0});
        leave_out(inputs, path, "it is not of the format that was asked for", LOSS_NONE);
        return true;
    }
    return false;
}

/* Returns false, with errno set, if it cannot be looked at or listed. */
static bool add_visible(Inputs *inputs, const char *path, int depth)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    if (S_ISDIR(status.st_mode) && depth >= DEEPEST_DIRECTORY)
        leave_out(inputs, path, "the directory lies too deep; name it to have it read",
                  LOSS_POSSIBLE);
    else if (!is_new(inputs, &status))
        return true;
    else if (S_ISDIR(status.st_mode))
        return add_directory(inputs, path, depth);
    else if (S_ISREG(status.st_mode))
        add_file(inputs, path, &status, true);
    else
        leave_out(inputs, path, "it is a pipe, a socket or a device", LOSS_NONE);
    return true;
}

static void add_entry(Inputs *inputs, const char *path, int depth)
{
    if (index_is_named(path))
        return;
    if (text_starts(path_name(text_of(path)), "."))
        leave_out(inputs, path, "it is hidden", LOSS_NONE);
    else if (!add_located(inputs, path) && !add_visible(inputs, path, depth))
        leave_out(inputs, path, strerror(errno), LOSS_POSSIBLE);
}

bool inputs_add(Inputs *inputs, const char *path, Error *error)
{
    struct stat status = {0};
    bool standard = strcmp(path, "-") == 0;
    if ((standard ? fstat(0, &status) : stat(path, &status)) != 0)
        return FAIL(error, ERROR_IO, "%s: %s", path, strerror(errno));
    if (!is_new(inputs, &status))
        return true;
    if (standard || !S_ISDIR(status.st_mode))
        add_file(inputs, path, standard ? &(struct stat){0} : &status, false);
    else if (!add_directory(inputs, path, 0))
        return FAIL(error, ERROR_IO, "%s: %s", path, strerror(errno));
    return true;
}

bool inputs_add_whole(Inputs *inputs, const char *path, const Format *format, Error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL(error, ERROR_IO, "%s: %s", path, strerror(errno));
    if (is_new(inputs, &status))
        *PUSH(*inputs) = (Input){.path = path, .regular = true, .format = format};
    return true;
}

const char *inputs_locate(const Format *const *formats, const char *path, const Format **format,
                          Arena *arena)
{
    for (; (*format = *formats); formats++) {
        const char *located = (*format)->locate ? (*format)->locate(path, arena) : NULL;
        if (located)
            return located;
    }
    return path;
}

bool inputs_list(Inputs *inputs, const Paths *paths, Error *error)
{
    const char *first = NULL;
    size_t count = 0;
    EACH (named, *paths) {
        if (index_is_named(*named))
            continue;
        const Format *format;
        const char *path = inputs_locate(inputs->formats, *named, &format, &inputs->arena);
        first = count++ ? first : strcmp(path, "-") == 0 ? "standard input" : path;
        if (!(format && format->read_path ? inputs_add_whole(inputs, path, format, error)
                                          : inputs_add(inputs, path, error)))
            return false;
    }
    inputs->title =
        count > 1 ? text_format(&inputs->arena, "%s and %zu more", first, count - 1).at : first;
    return count ||
           FAIL(error, ERROR_IO,
                "%s: this is an index, which never stands in for its trace; name the trace",
                paths->at[0]);
}

enum { BY_ID, BY_EXTENSION, BY_PREFIX };

static Text extension_of(const char *path)
{
    return path_extension(codec_stem(text_of(path)));
}

/* What comes before the number, as in dbg-12.log. */
static Text prefix_of(const char *path)
{
    Text name = path_name(text_of(path));
    return (Text){name.at, strcspn(name.at, "0123456789")};
}

/* A damaged log is named like the others, and a job script or a licence is not. */
static bool is_named_alike(const Dict *read, const char *path)
{
    return dict_find(read, BY_EXTENSION, extension_of(path)) ||
           dict_find(read, BY_PREFIX, prefix_of(path));
}

void inputs_report(const Inputs *inputs, Trace *trace, bool is_whole)
{
    Dict read = {0};
    FileId id;
    EACH (file, trace->files) {
        if (path_identify(*file, &id))
            dict_put(&read, BY_ID, KEY(id));
        dict_put(&read, BY_EXTENSION, extension_of(*file));
        dict_put(&read, BY_PREFIX, prefix_of(*file));
    }
    EACH (input, *inputs) {
        /* A file that is no trace by itself may have been read as another's companion. */
        if (!input->reason || (path_identify(input->path, &id) && dict_find(&read, BY_ID, KEY(id))))
            continue;
        *PUSH(trace->left_out) = (LeftOut){text_keep(&trace->arena, text_of(input->path)).at,
                                           text_keep(&trace->arena, text_of(input->reason)).at};
        if (!is_whole && (input->loss == LOSS_POSSIBLE || (input->loss == LOSS_IF_NAMED_ALIKE &&
                                                           is_named_alike(&read, input->path))))
            problems_add(&trace->problems, PROBLEM_LEFT_OUT, NO_PLACE, "%s: %s", input->path,
                         input->reason);
    }
    dict_free(&read);
}

void inputs_free(Inputs *inputs)
{
    free(inputs->at);
    dict_free(&inputs->known);
    arena_free(&inputs->arena);
}
