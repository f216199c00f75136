#include "ui/cli/companions.h"

#include "base/path.h"
#include "base/source.h"

#include <stdio.h>

static Text base_of(const Writer *writer, const char *path)
{
    Text base = codec_stem(text_of(path));
    return path_has_extension(base, writer->extensions[0]) ? path_stem(base) : base;
}

size_t companions_list(const Writer *writer, const char *path, Arena *arena,
                       const char *paths[MOST_OUTPUTS])
{
    size_t count = 1;
    paths[0] = path;
    if (!writer || !path || strcmp(path, "-") == 0 || destination_is_stream(path))
        return count;
    for (; count < MOST_OUTPUTS && writer->extensions[count]; count++)
        paths[count] =
            text_format(arena, "%.*s%s", WHOLE(base_of(writer, path)), writer->extensions[count])
                .at;
    return count;
}

static bool exists(const char *path)
{
    return path_identify(path, &(FileId){0});
}

bool companion_is_needed(const char *companion, Text content)
{
    if (!content.size || !exists(companion))
        return content.size;
    Source source;
    Buffer old = {0};
    Error error;
    bool same = source_open(&source, companion, NULL, &error) &&
                source_read_all(&source, &old, &error) && text_equal(buffer_text(&old), content);
    source_close(&source);
    buffer_free(&old);
    return !same;
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/* Through a link, new labels would reach another trace, or a new trace would keep old labels. */
static bool check_links(const Writer *writer, const char *path, const char *companion, Error *error)
{
    char target[PATH_MAX], labels[2 * PATH_MAX];
    if (is_link(path) && realpath(path, target)) {
        snprintf(labels, sizeof labels, "%.*s%s", WHOLE(base_of(writer, target)),
                 path_extension(text_of(companion)).at);
        if (exists(labels))
            return path_same_file(labels, companion) ||
                   FAIL(error, ERROR_USAGE,
                        "%s leads to %s, which would keep its old labels, so nothing is written; "
                        "name that file instead",
                        path, target);
    }
    struct stat status;
    bool shared = is_link(companion) || (stat(companion, &status) == 0 && status.st_nlink > 1);
    return !shared || FAIL(error, ERROR_USAGE,
                           "%s is a link, so its labels may be another trace's too, and nothing is "
                           "written; remove it, or choose another name than %s",
                           companion, path);
}

bool companion_check(const Writer *writer, const char *path, const char *companion, Error *error)
{
    if (!check_links(writer, path, companion, error))
        return false;
    Arena arena = {0};
    Paths traces = codec_find_files(base_of(writer, path), writer->extensions[0], &arena);
    const char *other = NULL;
    EACH (trace, traces)
        other = other || path_same_file(*trace, path) || !exists(*trace) ? other : *trace;
    bool allowed = !other || FAIL(error, ERROR_USAGE,
                                  "%s would also be taken for the labels of %s, so nothing is "
                                  "written; choose another name than %s",
                                  companion, other, path);
    free((void *)traces.at);
    arena_free(&arena);
    return allowed && (exists(path) || !exists(companion) ||
                       FAIL(error, ERROR_USAGE,
                            "%s is in the way, and you did not name it, so nothing is written; "
                            "remove it, or choose another name than %s",
                            companion, path));
}
