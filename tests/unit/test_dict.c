/* The hash table, through all of its sizes. */
#include "tests/unit/check.h"

TEST(every_key_is_found_and_no_other)
{
    enum { KEYS = 390000, FULLEST_SLOTS = 1 << 19 };
    Dict dict = {0};
    for (uint64_t key = 0; key < KEYS; key++)
        *dict_put(&dict, 0, KEY(key)) += key + 1;
    assert_int_equal(dict.count, KEYS);
    assert_true(dict.mask < FULLEST_SLOTS);
    for (uint64_t key = 0; key < KEYS; key++) {
        const uint64_t *value = dict_find(&dict, 0, KEY(key));
        assert_true(value && *value == key + 1);
        assert_null(dict_find(&dict, 1, KEY(key)));
    }
    dict_free(&dict);
}

RUN_TESTS(cmocka_unit_test(every_key_is_found_and_no_other))
