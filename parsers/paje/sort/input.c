#include "parsers/paje/sort/input.h"

#include <errno.h>
#include <sys/mman.h>

/* Every piece of the output visits every stretch, so a large file gets long ones. */
enum { STRETCH_BYTES = 512 << 10, USUAL_STRETCHES = 4096, LONGEST_STRETCH = 64 << 20 };

static bool starts_with_known_record(const SortInput *input, Text head)
{
    Text word = {0};
    while (head.size && (!word.size || word.at[0] == '#')) {
        Text line = text_cut(&head, '\n');
        word = text_word(&line);
    }
    return word.size && paje_definition(&input->header, word);
}

/* A further file may rely on the header of an earlier one. */
static bool check_format(const SortInput *input, Source *source, Error *error)
{
    do {
        if (paje_has_header(source->head) || starts_with_known_record(input, source->head))
            return true;
    } while (!format_recognise(input->formats, source->head) && source_look_further(source));
    const Format *format = format_recognise(input->formats, source->head);
    if (format)
        return FAIL(error, ERROR_IO, "%s: only Paje files can be sorted, and its format is %s",
                    source->path, format->name);
    return FAIL(error, ERROR_IO, "%s: only Paje files can be sorted, and %s", source->path,
                source->head.size ? "it does not begin with %EventDef" : "it is empty");
}

/* A mapping lets the system page a file that is larger than memory. */
static bool map_file(Source *source, Contents *contents, Error *error)
{
    void *at = mmap(NULL, source->size, PROT_READ, MAP_PRIVATE, source->file, 0);
    if (at == MAP_FAILED)
        return FAIL(error, ERROR_IO, "%s: %s", source->path, strerror(errno));
    *contents = (Contents){at, source->size, true};
    return true;
}

static bool read_stream(Source *source, Contents *contents, Work *work, Error *error)
{
    Buffer all = {0};
    SourceBlock block = {0};
    while (source_next(source, &block) && !block.error.kind)
        buffer_add(&all, (Text){block.text.at, block.text.size - block.lacks_newline});
    buffer_free(&block.storage);
    *contents = (Contents){all.at, all.count, false};
    if (block.error.kind)
        return FAIL(error, block.error.kind, "%s", block.error.message);
    if (source_damage(source))
        return FAIL(error, ERROR_IO, "%s: sorting it would lose lines: %s", source->path,
                    source_damage(source));
    return work_finished(work, error);
}

static bool read_header(SortInput *input, const Source *source, Text text, Error *error)
{
    uint32_t inherited = input->header.count;
    for (const char *sign; text.size && (sign = memchr(text.at, '%', text.size));) {
        const char *newline = memrchr(text.at, '\n', (size_t)(sign - text.at));
        text = text_between(newline ? newline + 1 : text.at, text_end(text));
        Text line = text_trim(text_cut(&text, '\n'));
        if (line.at != sign)
            continue;
        bool inside = input->header.inside;
        paje_header_line(&input->header, line);
        const Definition *earlier = paje_definition(&input->header, input->header.id);
        if (inside && !input->header.inside && input->header.complaint[0] && earlier &&
            earlier->index < inherited)
            return FAIL(error, ERROR_IO,
                        "%s: event %.*s means something else in an earlier file; sort the files "
                        "one by one",
                        source->path, SHOWN(input->header.id));
    }
    return true;
}

static bool add_stretches(SortInput *input, const Source *source, Text text, Error *error)
{
    size_t size = CLAMP(text.size / USUAL_STRETCHES, STRETCH_BYTES, LONGEST_STRETCH);
    for (bool first = true; text.size; first = false) {
        Text rest = text_after(text, size);
        if (text_cut(&rest, '\n').size > LINE_LIMIT)
            return FAIL(error, ERROR_IO, "%s: a line is longer than the limit of %d MiB",
                        source->path, LINE_LIMIT >> 20);
        size_t taken = text.size - rest.size;
        *PUSH(input->stretches) = (Stretch){{text.at, taken}, first};
        text = text_after(text, taken);
    }
    return true;
}

static bool add_source(SortInput *input, Source *source, Work *work, Error *error)
{
    if (!input->files.count && source->mark_bytes)
        input->mark = TEXT("\xef\xbb\xbf");
    Contents *contents = PUSH(input->files);
    *contents = (Contents){0};
    if (!(source->seekable ? map_file(source, contents, error)
                           : read_stream(source, contents, work, error)))
        return false;
    Text text =
        text_after((Text){contents->at, contents->size}, contents->mapped ? source->mark_bytes : 0);
    return read_header(input, source, text, error) && add_stretches(input, source, text, error);
}

bool sort_input_add(SortInput *input, const char *path, Work *work, Error *error)
{
    Source source;
    bool added = source_open(&source, path, work, error) && check_format(input, &source, error) &&
                 add_source(input, &source, work, error);
    source_close(&source);
    return added;
}

void sort_input_free(SortInput *input)
{
    EACH (file, input->files) {
        if (file->mapped)
            munmap(file->at, file->size);
        else
            free(file->at);
    }
    EACH (stretch, input->stretches)
        free(stretch->lines);
    free(input->files.at);
    free(input->stretches.at);
    paje_header_free(&input->header);
}
