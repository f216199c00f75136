/* Numbers, units and escapes. */
#include "base/escape.h"
#include "tests/unit/check.h"

#include <math.h>
#include <stdio.h>

TEST(integers_are_spelled_as_printf_does)
{
    Dice dice = {0};
    for (int round = 0; round < 20000; round++) {
        int64_t value = (int64_t)dice_bits(&dice), read;
        value >>= round % 64;
        char expected[32];
        Buffer spelled = {0};
        snprintf(expected, sizeof expected, "%ld", (long)value);
        number_add(&spelled, value);
        assert_spelled(&spelled, expected);
        assert_true(number_signed(text_of(expected), &read));
        assert_int_equal(read, value);
    }
}

TEST(integers_that_overflow_are_refused)
{
    uint64_t size;
    int64_t value;
    assert_true(number_unsigned(TEXT("18446744073709551615"), &size) && size == UINT64_MAX);
    assert_false(number_unsigned(TEXT("18446744073709551616"), &size));
    assert_true(number_signed(TEXT("-9223372036854775808"), &value) && value == INT64_MIN);
    assert_false(number_signed(TEXT("9223372036854775808"), &value));
    assert_false(number_signed(TEXT("-"), &value));
    assert_false(number_signed(TEXT("1x"), &value));
}

TEST(reals_read_back_exactly)
{
    Dice dice = {0};
    for (int round = 0; round < 5000; round++) {
        double value = round % 2 ? bits_real((int64_t)dice_bits(&dice))
                                 : (double)dice_roll(&dice, 1000000) / 1000,
               read;
        Buffer spelled = {0};
        number_add_real(&spelled, value);
        assert_int_equal(number_real(buffer_text(&spelled), &read), isfinite(value) != 0);
        assert_true(!isfinite(value) || read == value);
        buffer_free(&spelled);
    }
}

TEST(decimals_are_exact_or_rounded)
{
    static const char *const CASES[][3] = {
        {"1.500", "1.5", "1.50"},
        {"-.005", "-0.005", "-0.01"},
        {"12e2", "1200", "1200.00"},
        {"9.995", "9.995", "10.00"},
        {"+25E-4", "0.0025", "0.00"},
        {"0.0", "0", "0.00"},
        {"1234567890123456789012.5", "1234567890123456789012.5", "1234567890123456789012.50"}};
    for (size_t i = 0; i < COUNT(CASES); i++) {
        Text text = text_of(CASES[i][0]);
        Decimal value;
        Buffer spelled = {0};
        assert_true(number_take_decimal(&text, &value) && !text.size);
        number_add_decimal(&spelled, value);
        assert_spelled(&spelled, CASES[i][1]);
        number_add_fixed(&spelled, value, 2);
        assert_spelled(&spelled, CASES[i][2]);
    }
}

TEST(decimals_are_spelled_as_printf_does)
{
    Dice dice = {0};
    for (int round = 0; round < 20000; round++) {
        int64_t digits = (int64_t)(dice_bits(&dice) >> (1 + round % 63));
        int decimals = 1 + (int)dice_roll(&dice, 18);
        char expected[48];
        Buffer spelled = {0};
        snprintf(expected, sizeof expected, "%ld.%0*ld", (long)(digits / POWER_OF_TEN[decimals]),
                 decimals, (long)(digits % POWER_OF_TEN[decimals]));
        number_add_fixed(&spelled, (Decimal){digits, decimals}, decimals);
        assert_spelled(&spelled, expected);
    }
}

static Wide read_quantity(const char *typed, Dimension dimension, int decimals)
{
    Text text = text_of(typed);
    Quantity quantity;
    Wide scaled = 0;
    assert_true(units_take(&text, &quantity) && !text.size);
    assert_int_equal(quantity.dimension, dimension);
    assert_true(decimal_scale(quantity.value, decimals, &scaled));
    return scaled;
}

TEST(units_are_read)
{
    assert_int_equal(read_quantity("1.5 ms", DIMENSION_TIME, 0), 1500000);
    assert_int_equal(read_quantity("2µs", DIMENSION_TIME, 0), 2000);
    assert_int_equal(read_quantity("0.5h", DIMENSION_TIME, 0), 1800000000000);
    assert_int_equal(read_quantity("1.5KiB", DIMENSION_SIZE, 0), 1536);
    assert_int_equal(read_quantity("2MB", DIMENSION_SIZE, 0), 2000000);
    assert_int_equal(read_quantity("12.5%", DIMENSION_PERCENT, 3), 125);
    assert_false(units_take(&TEXT("3parsecs"), &(Quantity){0}));
}

TEST(exact_times_read_back)
{
    Dice dice = {0};
    for (int round = 0; round < 2000; round++) {
        Time ticks = (Time)dice_bits(&dice) >> (2 + round % 62);
        int decimals = round % 19;
        assert_int_equal(read_quantity(units_time_exact(ticks, decimals).text, DIMENSION_TIME,
                                       decimals - NANOSECOND_DECIMALS),
                         ticks);
    }
}

TEST(units_are_written)
{
    assert_string_equal(units_time(1234567, 9).text, "1.23 ms");
    assert_string_equal(units_time(7, 12).text, "7 ps");
    assert_string_equal(units_instant(827312000, 9, 100000, 900000000).text, "827.3 ms");
    assert_string_equal(units_bytes(1536).text, "1.50 KiB");
    assert_string_equal(units_count(-1234567).text, "-1,234,567");
    assert_string_equal(units_percent(0.0001).text, "<0.1%");
    assert_int_equal(units_round_step(201), 500);
}

static void escape_csv(Buffer *buffer, Text text)
{
    escape_field(buffer, text, ',');
}

TEST(text_stays_text)
{
    static const struct {
        void (*escape)(Buffer *, Text);
        const char *text, *escaped;
    } CASES[] = {
        {escape_json, "a\"\\\x1b\xff\xe6\x97\xa5", "\"a\\\"\\\\\\u001b\\\\xff\xe6\x97\xa5\""},
        {escape_xml, "<a&\x01", "&#60;a&#38;\xef\xbf\xbd"},
        {escape_markdown, "_MPI_Send|<b>", "\\_MPI_Send\\|&lt;b&gt;"},
        {escape_markdown, "a_b__c_ #1: x/_y", "a_b\\_\\_c\\_ #1: x/\\_y"},
        {escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\""},
        {escape_csv, "=1+1", "'=1+1"},
        {escape_csv, "-1.5", "-1.5"},
        {escape_shell, "run.prv", "run.prv"},
        {escape_shell, "it's", "'it'\\''s'"},
        {escape_shell, "a\nb", "$'a\\012b'"},
        {escape_shell, "", "''"},
    };
    for (size_t i = 0; i < COUNT(CASES); i++) {
        Buffer escaped = {0};
        CASES[i].escape(&escaped, text_of(CASES[i].text));
        assert_spelled(&escaped, CASES[i].escaped);
    }
}

RUN_TESTS(cmocka_unit_test(integers_are_spelled_as_printf_does),
          cmocka_unit_test(integers_that_overflow_are_refused),
          cmocka_unit_test(reals_read_back_exactly),
          cmocka_unit_test(decimals_are_exact_or_rounded),
          cmocka_unit_test(decimals_are_spelled_as_printf_does), cmocka_unit_test(units_are_read),
          cmocka_unit_test(exact_times_read_back), cmocka_unit_test(units_are_written),
          cmocka_unit_test(text_stays_text))
