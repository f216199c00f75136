/* cmocka, and steps that fail the test if they fail. */
#pragma once

#include "tests/unit/fixture.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN_TESTS(...) \
    int main(void) \
    { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
        return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL); \
    }

Trace *must_load(Text text, size_t block_bytes, const RequestText *only, Work *work);
/* As CSV. The caller frees the buffer. */
Buffer must_print(Trace *trace, Work *work, const View *view, RequestText request);
/* Shows the first line that differs, and frees both. */
void assert_same_lines(Buffer *found, Buffer *expected, const char *what);
/* Compares and empties the buffer. */
void assert_spelled(Buffer *buffer, const char *expected);

/* Every recorded track, messages included. The caller frees the list. */
TrackList all_tracks(const Trace *trace);
/* Removes a directory and all that is in it. Returns how many entries that was, itself included. */
size_t remove_tree(const char *path);
