/* OTF2 archives: an anchor NAME.otf2, its definitions NAME.def, and the files of each location in
 * the directory NAME. The reader is in read/, which is built only where libotf2 is found. */
#include "parsers/format.h"
#include "parsers/otf2/read/read.h"

#include <sys/stat.h>

static bool probe(Text head)
{
    enum { MAGIC_AT = 2 };
    return head.size > MAGIC_AT && head.at[0] == 3 &&
           text_starts(text_after(head, MAGIC_AT), "OTF2");
}

static const char *anchor_of(Text stem, Arena *arena)
{
    const char *anchor = text_format(arena, "%.*s.otf2", WHOLE(stem)).at;
    struct stat status;
    return stat(anchor, &status) == 0 && S_ISREG(status.st_mode) ? anchor : NULL;
}

static Text without_slashes(Text path)
{
    while (text_ends(path, "/"))
        path.size--;
    return path;
}

/* Any file of an archive, and its directory of locations, lead to its anchor. */
static const char *locate(const char *path, Arena *arena)
{
    Text whole = without_slashes(text_of(path)), extension = path_extension(whole);
    bool defines = text_is(extension, ".def");
    struct stat status;
    if (!defines && !text_is(extension, ".otf2") && !text_is(extension, ".evt"))
        return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? anchor_of(whole, arena) : NULL;
    const char *beside = text_is(extension, ".evt") ? NULL : anchor_of(path_stem(whole), arena);
    if (beside || text_is(extension, ".otf2") || stat(path, &status) != 0)
        return beside;
    return anchor_of(without_slashes(path_directory(whole)), arena);
}

static void *begin(Builder *builder, const LoadOptions *options)
{
    (void)options;
    return builder;
}

static void refuse_stream(void *builder, Source *sources, size_t count)
{
    (void)count;
    builder_fail(
        builder,
        "%s: this is the anchor of an OTF2 archive, which is read from its own files; name "
        "it as NAME.otf2, not compressed, beside NAME.def and the directory NAME",
        sources->path);
}

static void read_path(void *builder, const char *anchor)
{
#ifdef WITH_otf2
    archive_read(builder, anchor);
#else
    builder_fail(builder, "%s: this build cannot read OTF2; build it again with libotf2 3 or later",
                 anchor);
#endif
}

static void end(void *builder)
{
    (void)builder;
}

const Format OTF2 = {
    .name = "otf2",
    .title = "OTF2",
    .one_file = true,
    .probe = probe,
    .evidence = EVIDENCE_HEADER,
    .locate = locate,
    .begin = begin,
    .read = refuse_stream,
    .read_path = read_path,
    .end = end,
};
