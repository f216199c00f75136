/* One line of input, with editing, history, completion and perhaps a menu. */
#pragma once

#include "ui/tui/screen.h"

typedef struct {
    Text text, remark;
    bool hidden; /* see prompt_know */
} PromptChoice;

typedef ARRAY(const char *) PromptHistory;

typedef struct {
    const char *label, *hint;
    Buffer text;
    size_t caret;
    ARRAY(PromptChoice) choices; /* for the word at the caret or, in a menu, for the whole text */
    bool menu;
    size_t chosen; /* among the choices that match */
    PromptHistory *history;
    size_t recalled; /* entries back from the newest */
    Error complaint;
    Arena arena;
} Prompt;

typedef enum { PROMPT_SAME, PROMPT_CHANGED, PROMPT_ACCEPTED, PROMPT_CANCELLED } PromptEvent;

void prompt_free(Prompt *prompt);
void prompt_set(Prompt *prompt, Text text);
/* Both are copied. */
void prompt_offer(Prompt *prompt, Text text, Text remark);
/* It is not offered, but if it is typed in full it is not completed to something else. */
void prompt_know(Prompt *prompt, Text text);
PromptEvent prompt_key(Prompt *prompt, const Key *key);
/* On the last row, with its menu or complaint above. */
void prompt_draw(const Prompt *prompt, Canvas *canvas);
