#include "tests/fuzz/index.h"

#include "index/catalogue.h"
#include "index/provenance.h"
#include "tests/unit/samples.h"
#include "views/prepare.h"

/* The first byte chooses a sample, and whether the changes go behind the checksums. */
enum { BEHIND_CHECKSUMS = 4, CHANGE_BYTES = 4, SAMPLE_RECORDS = 700 };

static Trace *load_sample(size_t number, Work *work)
{
    static Sampler *const SAMPLERS[] = {sample_paraver, sample_paje, sample_mpich, sample_frss};
    Buffer text = SAMPLERS[number % COUNT(SAMPLERS)](&(Dice){0}, SAMPLE_RECORDS);
    Trace *trace = fixture_load(buffer_text(&text), (LoadOptions){0}, NULL, work, &(Error){0});
    buffer_free(&text);
    return trace;
}

/* Each change is a place of three bytes, and a byte to put there. What is left over cuts. */
static void change(Buffer *bytes, Text changes)
{
    for (; changes.size >= CHANGE_BYTES; changes = text_after(changes, CHANGE_BYTES))
        bytes->at[(load32(changes.at) & 0xffffff) % bytes->count] = changes.at[3];
    if (changes.size)
        bytes->count = bytes->count * (uint8_t)changes.at[0] / 256;
}

static bool open_changed(Trace *trace, Text changes, Work *work)
{
    Buffer sound = fixture_index(trace, work), changed = {0};
    buffer_add(&changed, buffer_text(&sound));
    change(&changed, changes);
    Error error = {0};
    trace = fixture_open_index(buffer_text(&changed), SIZE_MAX, work, &error);
    bool opened = trace;
    if (opened != text_equal(buffer_text(&sound), buffer_text(&changed)) || opened == !!error.kind)
        abort();
    trace_free(trace);
    buffer_free(&sound);
    buffer_free(&changed);
    return opened;
}

/* Checksums keep nearly all damage from the catalogue's reader, so here it gets that directly. */
static bool read_changed(Trace *trace, Text changes, Work *work)
{
    prepare_views(trace, work);
    Provenance provenance = {TEXT(""), "sample"};
    provenance_add(&provenance, "tests/no such file");
    Buffer catalogue = {0};
    Bulk bulk = {0};
    catalogue_write(trace, &(Stream){&catalogue}, &bulk);
    provenance_write(&provenance, trace, &(Stream){&catalogue});
    bulk.file = (Text){"", bulk_lay_out(&bulk, 0, work)};
    bulk.file.at = NEW_RAW(char, bulk.file.size);
    trace_free(trace);
    change(&catalogue, changes);
    /* An exact copy, so that the sanitizer sees any byte that is read past the end. */
    char *exact = memcpy(NEW_RAW(char, catalogue.count), catalogue.at, catalogue.count);
    Stream stream = {.input = {exact, catalogue.count}};
    trace = catalogue_read(&stream, &bulk);
    bool accepted = !stream.failed && provenance_check(&provenance, trace, &stream, &(Error){0});
    trace_free(trace);
    free(exact);
    free((void *)bulk.file.at);
    free(provenance.inputs.at);
    bulk_free(&bulk);
    buffer_free(&catalogue);
    return accepted;
}

bool exercise_index(Text input)
{
    Work work = {.jobs = 1};
    uint8_t choice = input.size ? (uint8_t)input.at[0] : 0;
    Trace *trace = load_sample(choice, &work);
    Text changes = text_after(input, MIN(input.size, 1));
    return (choice / BEHIND_CHECKSUMS % 4 ? read_changed : open_changed)(trace, changes, &work);
}
