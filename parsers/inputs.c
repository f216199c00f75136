#include "parsers/inputs.h"

#include "base/sort.h"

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

static void leave_out(Inputs *inputs, const char *path, const char *reason, bool harmless)
{
    input_leave_out(add_file(inputs, path, &(struct stat){0}, true),
                    text_keep(&inputs->arena, text_of(reason)).at, harmless);
}

static void add_entry(Inputs *inputs, const char *path, int depth)
{
    struct stat status;
    if (text_starts(path_name(text_of(path)), "."))
        leave_out(inputs, path, "it is hidden", true);
    else if (stat(path, &status) != 0)
        leave_out(inputs, path, strerror(errno), false);
    else if (S_ISDIR(status.st_mode) && depth >= DEEPEST_DIRECTORY)
        leave_out(inputs, path, "the directory lies too deep; name it to have it read", false);
    else if (!is_new(inputs, &status))
        return;
    else if (S_ISREG(status.st_mode))
        add_file(inputs, path, &status, true);
    else if (!S_ISDIR(status.st_mode))
        leave_out(inputs, path, "it is a pipe, a socket or a device", true);
    else if (!add_directory(inputs, path, depth))
        leave_out(inputs, path, strerror(errno), false);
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

void inputs_free(Inputs *inputs)
{
    free(inputs->at);
    dict_free(&inputs->known);
    arena_free(&inputs->arena);
}
