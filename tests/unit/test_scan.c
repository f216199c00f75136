/* Every scanner that the processor can run, against plain conversion. */
#include "tests/unit/check.h"

/* Random bytes from the alphabet, padded as a block is. The text lies in `storage`. */
static Text random_lines(Dice *dice, Buffer *storage, const char *alphabet, size_t longest)
{
    buffer_repeat(storage, '\n', SCAN_PADDING);
    for (size_t left = dice_roll(dice, longest); left--;)
        buffer_byte(storage, alphabet[dice_roll(dice, strlen(alphabet))]);
    buffer_byte(storage, '\n');
    buffer_repeat(storage, '7', SCAN_PADDING);
    storage->at = memory_resize(storage->at, storage->count, 1);
    return text_between(storage->at + SCAN_PADDING, storage->at + storage->count - SCAN_PADDING);
}

static void check_numbers(const Scanner *scanner, Text text)
{
    NumberLines numbers = {0};
    Ids ends = {0};
    scan_numbers(scanner, text, &numbers);
    scan_lines(scanner, text, &ends);
    size_t line = 0, field = 0;
    for (Text rest = text; rest.size; field = numbers.lines.at[line++].fields_end) {
        Text fields = text_cut(&rest, '\n');
        assert_true(line < ends.count && line < numbers.lines.count);
        NumberLine found = numbers.lines.at[line];
        assert_int_equal(ends.at[line], text_end(fields) - text.at);
        assert_int_equal(found.text_end, ends.at[line]);
        bool regular = fields.size && !text_ends(fields, ":");
        for (uint64_t value; regular && fields.size; field++) {
            regular = number_unsigned(text_cut(&fields, ':'), &value);
            assert_true(found.irregular || (regular && numbers.values.at[field] == value));
        }
        assert_int_equal(found.irregular, !regular);
        assert_true(!regular || field == found.fields_end);
    }
    assert_true(line == ends.count && line == numbers.lines.count);
    scan_numbers_free(&numbers);
    free(ends.at);
}

static void add_digits(Dice *dice, Buffer *buffer, size_t count)
{
    while (count--)
        buffer_byte(buffer, (char)('0' + dice_roll(dice, 10)));
}

static void check_all_numbers(Text text)
{
    Scanners all = scan_all();
    for (size_t i = 0; i < all.count; i++)
        check_numbers(all.at[i], text);
}

TEST(numbers_and_lines)
{
    static const char *const ALPHABETS[] = {"0123456789:\n", "01234567890123456789012345::\n",
                                            "0123456789012345678901234567:::\n/; \xb1", "1:\n"};
    Dice dice = {0};
    for (size_t round = 0; round < 1000; round++) {
        Buffer storage = {0};
        Text text = random_lines(&dice, &storage, PICK(&dice, ALPHABETS), round % 50 ? 400 : 9000);
        check_all_numbers(text);
        buffer_free(&storage);
    }
}

/* Random bytes are seldom regular throughout, and such text has a way of its own. */
TEST(regular_numbers)
{
    Dice dice = {0};
    for (size_t round = 0; round < 2000; round++) {
        Buffer storage = {0};
        buffer_repeat(&storage, '7', SCAN_PADDING);
        size_t most_digits = 1 + round % 17, fields_in_line = 1 + dice_roll(&dice, 20);
        for (size_t left = 1 + dice_roll(&dice, 200); left--;) {
            add_digits(&dice, &storage, 1 + dice_roll(&dice, most_digits));
            buffer_byte(&storage, left && dice_roll(&dice, fields_in_line) ? ':' : '\n');
        }
        buffer_repeat(&storage, '7', SCAN_PADDING);
        storage.at = memory_resize(storage.at, storage.count, 1);
        check_all_numbers(
            text_between(storage.at + SCAN_PADDING, storage.at + storage.count - SCAN_PADDING));
        buffer_free(&storage);
    }
}

TEST(words)
{
    Dice dice = {0};
    for (size_t round = 0; round < 2000; round++) {
        Buffer storage = {0};
        Text line = random_lines(&dice, &storage, round % 9 ? "ab1.\xe6  \t" : "abc \"#", 250),
             best[SCAN_MOST_WORDS], portable[SCAN_MOST_WORDS];
        line.size--;
        Scanners all = scan_all();
        size_t count = scan_words(all.at[1 + round % (all.count - 1)], line, best);
        assert_int_equal(scan_words(all.at[0], line, portable), count);
        bool plain = !text_find(line, "\"") && !text_find(line, "#");
        for (size_t i = 0; i < count; i++) {
            assert_true(text_equal(best[i], portable[i]));
            assert_true(text_equal(best[i], text_word(&line)));
        }
        assert_true(plain ? !text_trim(line).size : !count);
        buffer_free(&storage);
    }
}

TEST(last_words)
{
    Dice dice = {0};
    for (size_t round = 0; round < 2000; round++) {
        Buffer storage = {0};
        Text text =
            random_lines(&dice, &storage, "$abcdefghijklmnopqrstuvwxyz0123456789_\xc3\xa9 \"#", 80);
        const char *end = text_end(text) - 1, *start = end;
        while (!strchr("\n \"#", start[-1]))
            start--;
        assert_ptr_equal(scan_word_before(end), start);
        buffer_free(&storage);
    }
}

TEST(decimals)
{
    Dice dice = {0};
    size_t quick = 0;
    for (size_t round = 0; round < 5000; round++) {
        Buffer storage = {0};
        Text text = random_lines(&dice, &storage, "01234567890123456789.", 24);
        int64_t digits;
        int places;
        Decimal expected;
        if (scan_decimal(text.at, &digits, &places) == text_end(text) - 1) {
            assert_true(number_take_decimal(&text, &expected));
            assert_true(digits == expected.digits && places == expected.decimals);
            quick++;
        }
        buffer_free(&storage);
    }
    assert_true(quick > 2000);
}

/* Returns how many lines began with a number and a decimal. */
static size_t check_starts(const Scanner *scanner, Text text, int decimals)
{
    Ids ends = {0};
    scan_lines(scanner, text, &ends);
    LineStart *starts = NEW(LineStart, ends.count);
    scan_line_starts(scanner, text.at, 0, ends.at, ends.count, decimals, starts);
    size_t found = 0;
    for (const LineStart *start = starts; text.size; start++) {
        Text line = text_cut(&text, '\n'), rest = line;
        if (!start->decimal_end)
            continue;
        Decimal expected;
        assert_int_equal(start->word_end, strspn(line.at, "0123456789"));
        rest = text_between(line.at + start->word_end + 1, text_end(line));
        assert_true(number_take_decimal(&rest, &expected));
        assert_int_equal(start->decimal_end, rest.at - line.at);
        assert_true(start->digits == expected.digits && decimals == expected.decimals);
        found++;
    }
    free(starts);
    free(ends.at);
    return found;
}

TEST(line_starts)
{
    Dice dice = {0};
    for (int decimals = 1; decimals <= 16; decimals++) {
        Buffer storage = {0};
        buffer_repeat(&storage, '\n', SCAN_PADDING);
        for (size_t line = 0; line < 600; line++) {
            add_digits(&dice, &storage, 1 + dice_roll(&dice, 3));
            buffer_byte(&storage, "  \t:"[dice_roll(&dice, 4)]);
            add_digits(&dice, &storage, dice_roll(&dice, 11));
            buffer_byte(&storage, "...,"[dice_roll(&dice, 4)]);
            add_digits(&dice, &storage, (size_t)decimals + !dice_roll(&dice, 5));
            buffer_add(&storage, dice_roll(&dice, 2) ? TEXT(" 12 a\n") : TEXT("\n"));
        }
        buffer_repeat(&storage, '7', SCAN_PADDING);
        Text text =
            text_between(storage.at + SCAN_PADDING, storage.at + storage.count - SCAN_PADDING);
        Scanners all = scan_all();
        size_t found = check_starts(all.at[0], text, decimals);
        for (size_t i = 1; i < all.count; i++)
            assert_int_equal(check_starts(all.at[i], text, decimals), found);
        assert_true(found > 20);
        buffer_free(&storage);
    }
}

RUN_TESTS(cmocka_unit_test(numbers_and_lines), cmocka_unit_test(regular_numbers),
          cmocka_unit_test(words), cmocka_unit_test(last_words), cmocka_unit_test(decimals),
          cmocka_unit_test(line_starts))
