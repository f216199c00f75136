/* The values of JSON, as real traces spell them: a bare word such as inf is a value, and a string
 * may hold any byte. All text must be followed by SCAN_PADDING zeros. */
#pragma once

#include "base/scan.h"

typedef enum {
    JSON_WHOLE,
    JSON_CUT, /* the text ends before it does */
    JSON_DAMAGED,
    JSON_TOO_DEEP,
} JsonResult;

typedef enum {
    JSON_BARE,    /* a number or a word */
    JSON_STRING,  /* its text is between the quotes */
    JSON_ESCAPED, /* the same, and has backslashes */
    JSON_NESTED,  /* an array or an object */
} JsonForm;

typedef struct {
    Text text; /* `at` is NULL if there is no such value */
    JsonForm form;
} JsonValue;

typedef struct {
    const Scanner *scanner;
    const char *end;
    JsonResult failure;  /* why the last function returned NULL */
    Text odd_word;       /* the last bare word that JSON does not have */
    const char *control; /* the last control character in a string */
} JsonText;

static inline const char *json_fail(JsonText *json, const char *at)
{
    json->failure = at >= json->end ? JSON_CUT : JSON_DAMAGED;
    return NULL;
}

static inline const char *json_skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* Each returns the position after what it has read, or NULL. */

const char *json_take_any(JsonText *json, const char *at, JsonValue *value);
/* A string and a colon, with the blanks around them. */
const char *json_take_key(JsonText *json, const char *at, JsonValue *key);

static inline bool json_ends_number(char byte)
{
    return byte == ',' || byte == '}' || is_blank(byte);
}

static inline const char *json_take(JsonText *json, const char *at, JsonValue *value)
{
    if (*at == '"') {
        const char *end = scan_to_quote(at + 1);
        *value = (JsonValue){text_between(at + 1, end), JSON_STRING};
        if (*end == '"')
            return end + 1;
    } else if (is_digit(*at)) {
        const char *end = scan_past_number(at);
        *value = (JsonValue){text_between(at, end), JSON_BARE};
        if (json_ends_number(*end))
            return end;
    }
    return json_take_any(json, at, value);
}

/* What a value stands for: a string without its escapes, and an array or object without blanks. It
 * may lie in `scratch`. */
Text json_spell(JsonValue value, Buffer *scratch);

/* A script that has loaded and saved a trace may spell a whole number as 3.0. */
bool json_whole(JsonValue value, int64_t *number);

/* Goes through the members or elements of a value that was read whole. */
typedef struct {
    JsonText json;
    const char *at;
    bool has_keys;
    JsonValue key, value;
} JsonWalk;

JsonWalk json_walk(const Scanner *scanner, JsonValue nested);
bool json_next(JsonWalk *walk);
JsonValue json_member(const Scanner *scanner, JsonValue object, const char *key);

/* Whether the first bytes of a file have that key anywhere. They need no padding. */
bool json_has_key(Text head, const char *quoted_key);
