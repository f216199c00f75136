/* A loaded trace never changes, its cache changes no answer, and its rows can lie anywhere. */
#include "tests/unit/check.h"
#include "tests/unit/samples.h"
#include "trace/index.h"

#include <sys/mman.h>
#include <unistd.h>

static uint64_t hash_bytes(uint64_t hash, const void *at, size_t size)
{
    DictProbe probe = dict_probe(0, (Text){at, size});
    return hash_mix(hash, dict_hash(&probe));
}

#define HASH_ARRAY(hash, array) hash_bytes(hash, (array).at, (array).count * sizeof *(array).at)

static uint64_t hash_trace(const Trace *trace)
{
    uint64_t hash = hash_bytes(0, trace, sizeof *trace);
    hash = HASH_ARRAY(HASH_ARRAY(HASH_ARRAY(hash, trace->types), trace->lanes), trace->names.list);
    TrackList tracks = all_tracks(trace);
    EACH (track, tracks)
        hash = HASH_ARRAY(hash_bytes(hash, *track, sizeof **track), (*track)->rows.blocks);
    free((void *)tracks.at);
    return hash;
}

/* Every view, and those that make types, names and formulas on request. */
static Buffer print_all(const Trace *trace, Work *work)
{
    Buffer all = {0};
    for (const View *const *view = VIEWS; *view; view++) {
        const RequestText requests[] = {{0}, {.type = "60000019"}, {.type = "ipc"}};
        for (size_t i = 0; i < COUNT(requests); i++) {
            Scope scope = {.trace = trace,
                           .runs = {(Trace *[]){(Trace *)trace, (Trace *)trace}, 2},
                           .work = work,
                           .error = &(Error){0}};
            (void)fixture_export(scope, requests[i], *view, (*view)->table ? "csv" : "text", &all);
        }
    }
    return all;
}

static Trace *load_sample(Sampler *sample, Work *work)
{
    Buffer text = sample(&(Dice){1}, 3000);
    Trace *trace = must_load(buffer_text(&text), 0, NULL, work);
    buffer_free(&text);
    return trace;
}

static Sampler *const SAMPLERS[] = {sample_paraver, sample_paje, sample_mpich, sample_chrome,
                                    sample_frss};

TEST(views_change_only_the_cache)
{
    for (size_t i = 0; i < COUNT(SAMPLERS); i++) {
        Work work = {.jobs = 1};
        Trace *trace = load_sample(SAMPLERS[i], &work);
        uint64_t loaded = hash_trace(trace);
        Buffer cold = print_all(trace, &work);
        index_all_tracks(trace, &work);
        Buffer warm = print_all(trace, &work);
        assert_true(trace->cache->owned.count + trace->cache->indexes.count > 0);
        assert_int_equal(hash_trace(trace), loaded);
        assert_same_lines(&warm, &cold, "with a full cache");
        trace_free(trace);
    }
}

static const char *end_of_block(const Series *series, size_t block)
{
    size_t rows = series_block_rows(series, block);
    const char *end = text_end(series_bytes(series, block * BLOCK_ROWS + rows - 1));
    end = MAX(end, (const char *)series_block_data(series, block) + 4 * (series->columns + 1UL));
    for (int column = 0; column <= series->columns; column++) {
        Packed packed = series_packed(series, block, column);
        if (packed.width || packed.base)
            end = MAX(end, (const char *)packed.bits + (rows * packed.width + 7) / 8);
    }
    return end;
}

/* Appends the blocks to the image, as a file would hold them, and wipes the originals. */
static void move_blocks(Series *series, Buffer *image)
{
    for (size_t block = 0; block < series->blocks.count; block++) {
        char *data = (char *)series_block_data(series, block);
        Text bytes = text_between(data, end_of_block(series, block));
        series->blocks.at[block].offset = image->count;
        buffer_add(image, bytes);
        memset(data, 0xff, bytes.size);
    }
}

TEST(rows_are_read_wherever_their_file_is_mapped)
{
    for (size_t i = 0; i < 3; i++) {
        Work work = {.jobs = 1};
        Trace *trace = load_sample(SAMPLERS[i], &work), *moved = load_sample(SAMPLERS[i], &work);
        Buffer image = {0};
        TrackList tracks = all_tracks(moved);
        EACH (track, tracks)
            move_blocks(&(*track)->rows, &image);
        buffer_repeat(&image, 0, 64);
        MemoryFile file = memory_file(buffer_text(&image));
        void *mapped = mmap(NULL, image.count, PROT_READ, MAP_PRIVATE, file.file, 0);
        assert_ptr_not_equal(mapped, MAP_FAILED);
        EACH (track, tracks)
            (*track)->rows.base = (uintptr_t)mapped;
        Buffer found = print_all(moved, &work), expected = print_all(trace, &work);
        assert_same_lines(&found, &expected, "from a mapped file");
        free((void *)tracks.at);
        trace_free(trace);
        trace_free(moved);
        munmap(mapped, image.count);
        close(file.file);
        buffer_free(&image);
    }
}

RUN_TESTS(cmocka_unit_test(views_change_only_the_cache),
          cmocka_unit_test(rows_are_read_wherever_their_file_is_mapped))
