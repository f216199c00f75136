/* What each prompt asks, and what its answer does. */
#pragma once

#include "ui/tui/browser.h"

typedef enum {
    ASK_RANKS,
    ASK_FILTER,
    ASK_SEARCH,
    ASK_TYPE,
    ASK_COMMAND,
    ASK_PANE,
    ASK_EXPORT,
    ASK_REPLACE,
    ASK_COLUMNS,
    ASK_TIME,
    ASK_WINDOW,
    ASK_DEPTH,
    ASK_COLOUR,
    QUESTION_COUNT
} QuestionId;

_Static_assert((int)QUESTION_COUNT <= MOST_QUESTIONS, "each question needs a history");

struct Question {
    const char *label, *hint;
    bool live; /* the answer takes effect as it is typed */
    bool menu;
    void (*offer)(Browser *browser); /* fills the completions or the menu; may be NULL */
    /* Starts from the state before the prompt. A complaint keeps the prompt open. */
    void (*answer)(Browser *browser, const char *text, Error *complaint);
};

extern const Question QUESTIONS[QUESTION_COUNT];
