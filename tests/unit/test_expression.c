#include "tests/unit/check.h"

static const Column COLUMNS[] = {{"name", UNIT_TEXT},
                                 {"duration_ns", UNIT_SPAN},
                                 {"rss_bytes", UNIT_BYTES},
                                 {"value", UNIT_NUMBER},
                                 {"rank", UNIT_NUMBER}};
static const Vocabulary VOCABULARY = {COLUMNS, COUNT(COLUMNS)};

static bool holds(const char *source, Text name)
{
    const Cell cells[] = {cell_text(name), cell_number(2500000), cell_number(3072),
                          cell_number(UINT64_MAX), NO_CELL};
    Error error;
    uint8_t result;
    Expression *condition = expression_condition(text_of(source), &VOCABULARY, &error);
    if (!condition)
        fail_msg("%s: %s", source, error.message);
    expression_test(condition, (CellRows){cells, COUNT(cells), 1}, &result);
    expression_free(condition);
    return result;
}

TEST(conditions)
{
    static const char *const TRUE_THEN_FALSE[][2] = {
        {"duration > 2ms and name ~ /Wait/", "duration > 2ms and name !~ /Wait/"},
        {"duration_ns == 2.5ms", "duration == 2500001"},
        {"name ~ /mpi_wait/", "name ~ /Mpi_wait/"},
        {"rss == 3KiB", "rss == 3kB"},
        {"abs(1K - rss) > 66% * rss", "abs(1K - rss) > 67% * rss"},
        {"value - 1 == 18446744073709551614", "value == 18446744073709551614"},
        {"0.1 + 0.2 == 0.3", "1 + 2 * 3 == 9"},
        {"8 - 2 - 1 == 5", "8 / 2 / 2 == 8"},
        {"1 == 1 or 1 == 2 and 1 == 2", "(1 == 1 or 1 == 2) and 1 == 2"},
        {"not rank < 1", "rank >= 0 or rank < 0"},
        {"rank != 0", "rss / 0 > 1"},
        {"`name` == \"MPI_Wait\"", "name == \"mpi_wait\""},
    };
    for (size_t i = 0; i < COUNT(TRUE_THEN_FALSE); i++)
        for (int side = 0; side < 2; side++)
            if (holds(TRUE_THEN_FALSE[i][side], TEXT("MPI_Wait")) == side)
                fail_msg("wrong answer to %s", TRUE_THEN_FALSE[i][side]);
}

TEST(literals_read_back)
{
    static const char *const NAMES[] = {"a \"b\"", "back\\slash\\", "it's", "/x/", "\xe6\x97\xa5"};
    for (size_t i = 0; i < COUNT(NAMES); i++) {
        Buffer source = {0};
        buffer_string(&source, "name == ");
        expression_add_literal(&source, cell_text(text_of(NAMES[i])));
        assert_true(holds(buffer_terminated(&source), text_of(NAMES[i])));
        buffer_free(&source);
    }
}

static Error mistake_in(Text source)
{
    Error error = {0};
    assert_null(expression_condition(source, &VOCABULARY, &error));
    assert_int_equal(error.kind, ERROR_USAGE);
    return error;
}

TEST(mistakes_are_pointed_at)
{
    assert_non_null(strstr(mistake_in(TEXT("duraton > 1")).message, "did you mean 'duration'"));
    assert_int_equal(mistake_in(TEXT("rank > 1 and nme == 2")).position, 14);
    assert_int_equal(mistake_in(TEXT("rank >")).position, 7);
    assert_int_equal(mistake_in(TEXT("(rank > 1")).position, 10);
    assert_int_not_equal(mistake_in(TEXT("duration > 1KiB")).position, 0);
    assert_int_not_equal(mistake_in(TEXT("name ~ /(/")).position, 0);
}

TEST(endless_nesting_is_refused)
{
    static const char *const STEPS[] = {"(", "not ", "-", "1 + ", "abs("};
    for (size_t i = 0; i < COUNT(STEPS); i++) {
        Buffer source = {0};
        for (int depth = 0; depth < 100000; depth++)
            buffer_string(&source, STEPS[i]);
        buffer_string(&source, "1 > 0");
        assert_int_not_equal(mistake_in(buffer_text(&source)).position, 0);
        buffer_free(&source);
    }
}

RUN_TESTS(cmocka_unit_test(conditions), cmocka_unit_test(literals_read_back),
          cmocka_unit_test(mistakes_are_pointed_at), cmocka_unit_test(endless_nesting_is_refused))
