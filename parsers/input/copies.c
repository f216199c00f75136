#include "parsers/input/copies.h"

#include "base/source.h"
#include "parsers/format.h"

enum { OPENING_BYTES = 1024 };

/* What is known of a file's content, after any decompression. */
typedef struct {
    uint64_t size, hash;
} Digest;

typedef struct {
    Digest head, whole;
    uint64_t name;    /* a hash of what its path says about its records, if anything */
    uint64_t opening; /* a hash of its first bytes, if its format pools runs; else 0 */
    bool readable, is_whole;
} Content;

typedef struct {
    Inputs *inputs;
    Work *work;
    Content *contents;
} Search;

/* Line by line, so that it does not depend on where blocks end. */
static void digest_lines(Digest *digest, Text text, uint64_t most)
{
    while (text.size && digest->size < most) {
        Text line = text_cut(&text, '\n');
        line.size = MIN(line.size, most - digest->size - 1);
        digest->hash = hash_mix(digest->hash, dict_hash_key(0, line));
        digest->size += line.size + 1;
    }
}

/* Of the first `most` bytes, as if the last were a newline. An unreadable file's is empty. */
static Digest digest_file(const char *path, uint64_t most, Work *work)
{
    Source source;
    SourceBlock block = {0};
    Digest digest = {0};
    bool readable = source_open(&source, path, work, &(Error){0});
    while (readable && digest.size < most && source_next(&source, &block)) {
        readable = !block.error.kind;
        digest_lines(&digest, block.text, most);
    }
    buffer_free(&block.storage);
    source_close(&source);
    return readable && !work_stopped(work) ? digest : (Digest){0};
}

/* The directory's own name and the file's. */
static Text last_two_names(Text path)
{
    Text directory = path_directory(path);
    directory.size -= directory.size > 0;
    return text_between(path_name(directory).at, text_end(path));
}

static void read_head(void *context, size_t item, size_t worker)
{
    (void)worker;
    const Search *search = context;
    const Input *input = &search->inputs->at[item];
    Content *content = &search->contents[item];
    if (input->reason || !input->regular || input->format)
        return;
    Source source;
    content->readable =
        source_open(&source, input->path, search->work, &(Error){0}) && text_trim(source.head).size;
    const Format *format = content->readable ? format_recognise(FORMATS, source.head) : NULL;
    if (content->readable)
        content->head = (Digest){source.head.size, dict_hash_key(0, source.head)};
    if (format && format->reads_path)
        content->name = dict_hash_key(0, last_two_names(codec_stem(text_of(input->path))));
    if (format && format->pools && source.head.size >= OPENING_BYTES)
        content->opening =
            hash_mix(content->name, dict_hash_key(0, (Text){source.head.at, OPENING_BYTES}));
    source_close(&source);
}

static Digest whole_digest(const Search *search, size_t item)
{
    Content *content = &search->contents[item];
    if (!content->is_whole)
        content->whole = digest_file(search->inputs->at[item].path, UINT64_MAX, search->work);
    content->is_whole = true;
    return content->whole;
}

static void mark_copy(const Search *search, size_t copy, size_t original, const char *relation)
{
    Inputs *inputs = search->inputs;
    input_leave_out(
        &inputs->at[copy],
        text_format(&inputs->arena, "it is %s %s", relation, inputs->at[original].path).at,
        LOSS_NONE);
    search->contents[copy].readable = false;
}

/* Leaves out the shorter if it is the start of the longer. Returns the one that stays, or the later
 * if both do. */
static size_t compare_starts(const Search *search, size_t first, size_t second)
{
    Digest a = whole_digest(search, first), b = whole_digest(search, second);
    size_t longer = b.size > a.size ? second : first, shorter = first + second - longer;
    Digest part = b.size > a.size ? a : b;
    Digest start = a.size == b.size
                       ? a
                       : digest_file(search->inputs->at[longer].path, part.size, search->work);
    if (!part.size || start.size != part.size || start.hash != part.hash)
        return second;
    mark_copy(search, shorter, longer, a.size == b.size ? "a copy of" : "a copy of the start of");
    return longer;
}

/* A file may have grown since it was copied or packed. Such a copy is looked for under the same
 * name but for compression. Under any other it is refused as a second run, unless its format pools
 * runs. */
static void find_starts(const Search *search)
{
    enum { BY_NAME, BY_OPENING };
    Dict met = {0};
    for (uint32_t by = BY_NAME; by <= BY_OPENING; by++) {
        for (size_t i = 0; i < search->inputs->count; i++) {
            const Content *content = &search->contents[i];
            if (!content->readable || (by == BY_OPENING && !content->opening))
                continue;
            Text name = codec_stem(text_of(search->inputs->at[i].path));
            uint64_t *other = dict_put(&met, by, by == BY_NAME ? name : KEY(content->opening));
            *other = 1 + (*other ? compare_starts(search, *other - 1, i) : i);
        }
    }
    dict_free(&met);
}

/* Only files that begin alike are read to their end. */
static void find_equals(const Search *search)
{
    enum { HEADS, WHOLES };
    Dict met = {0};
    for (size_t i = 0; i < search->inputs->count; i++)
        *dict_put(&met, HEADS, KEY(search->contents[i].head)) += search->contents[i].readable;
    for (size_t i = 0; i < search->inputs->count; i++) {
        const Content *content = &search->contents[i];
        if (!content->readable || *dict_put(&met, HEADS, KEY(content->head)) < 2)
            continue;
        Digest whole = whole_digest(search, i);
        uint64_t key[] = {whole.size, whole.hash, content->name};
        uint64_t *first = dict_put(&met, WHOLES, KEY(key));
        if (*first && whole.size)
            mark_copy(search, i, *first - 1, "a copy of");
        else
            *first = i + 1;
    }
    dict_free(&met);
}

void copies_leave_out(Inputs *inputs, Work *work)
{
    if (inputs->count < 2)
        return;
    Search search = {inputs, work, NEW(Content, inputs->count)};
    work_each(work, inputs->count, read_head, &search);
    find_starts(&search);
    find_equals(&search);
    free(search.contents);
}
