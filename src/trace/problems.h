/* What was wrong in the input: a count for each kind, and its first few places. */
#pragma once

#include "base/memory.h"

#include <stdarg.h>

/* A file's index and a line number. */
typedef uint64_t Place;
enum { NO_PLACE = 0, PLACE_LINE_BITS = 40 };

static inline size_t place_file(Place place)
{
    return place >> PLACE_LINE_BITS;
}

static inline uint64_t place_line(Place place)
{
    return place & (((uint64_t)1 << PLACE_LINE_BITS) - 1);
}

/* clang-format off */
#define PROBLEM_KINDS(X) \
    X(PARTIAL, "partial") X(CUT_STREAM, "cut_stream") X(TRUNCATED, "truncated") \
    X(LEFT_OUT, "left_out") X(SECOND_RUN, "second_run") X(CUT_LINE, "possibly_cut") \
    X(HEADER, "bad_header") X(COMPANION, "bad_companion") X(MALFORMED, "malformed_line") \
    X(SHORT, "short_line") X(SURPLUS, "surplus_fields") X(TORN, "torn_line") \
    X(UNKNOWN_RECORD, "unknown_record") X(DEFINITION, "bad_definition") \
    X(UNKNOWN_TYPE, "unknown_type") X(WRONG_TYPE, "wrong_type") \
    X(UNDECLARED_LANE, "undeclared_lane") X(WRONG_CPU, "wrong_cpu") X(LOST_DIGITS, "lost_digits") \
    X(LATE, "late_record") X(INVERTED, "inverted_state") X(OVERLAP, "overlapping_state") \
    X(EMPTY_POP, "pop_of_empty_stack") X(AFTER_END, "after_destroy") \
    X(ADD_BEFORE_SET, "add_before_set") X(UNMATCHED, "unmatched_link") \
    X(LINK_VALUES, "link_values_differ") X(BACKWARD_MESSAGE, "received_before_sent") \
    X(CONFLICT, "conflicting_outcome") X(ENCODING, "bad_encoding") \
    X(ABSENT_RANK, "absent_rank")
/* clang-format on */

#define AS_ENUM(name, text) PROBLEM_##name,
typedef enum { PROBLEM_KINDS(AS_ENUM) PROBLEM_KIND_COUNT } ProblemKind;
#undef AS_ENUM

enum { PROBLEM_EXAMPLES = 5 };

typedef struct {
    Place place;
    char message[248];
} Problem;

typedef struct {
    uint64_t count;
    Problem first[PROBLEM_EXAMPLES]; /* by place; as many as `count` are set */
} ProblemGroup;

typedef struct {
    uint64_t total;
    ProblemGroup *kinds; /* NULL until there is a problem */
} Problems;

const char *problem_name(ProblemKind kind);
PRINTF(4)
void problems_add(Problems *problems, ProblemKind kind, Place place, const char *format, ...);
__attribute__((format(printf, 4, 0))) void problems_add_list(Problems *problems, ProblemKind kind,
                                                             Place place, const char *format,
                                                             va_list arguments);
/* Empties `from`, adding `offset` to its places. */
void problems_move(Problems *into, Problems *from, Place offset);
uint64_t problems_count(const Problems *problems, ProblemKind kind);
/* For what turns out to be no damage. */
void problems_forget(Problems *problems, ProblemKind kind);
/* Adds the cause to the messages of that kind. */
void problems_explain(Problems *problems, ProblemKind kind, const char *cause);
void problems_free(Problems *problems);
