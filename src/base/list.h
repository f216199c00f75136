/* Lists that the user types, such as "rank,name", split once into their items. */
#pragma once

#include "base/buffer.h"

/* It never changes, and lasts as long as its arena. NULL is a list that was not given. */
typedef struct {
    const char *text; /* as it was typed */
    size_t count;
    Text at[]; /* each is a part of `text` */
} TextList;

/* Each keeps a copy of the text, and gives NULL for NULL. */

/* Words between commas, without the blanks around them. */
const TextList *list_of_words(const char *text, Arena *arena);
/* Names between commas, each with its backslashes still in it: see list_cut. */
const TextList *list_of_names(const char *text, Arena *arena);
/* Formulas between semicolons. One between backticks is part of a name. */
const TextList *list_of_formulas(const char *text, Arena *arena);

static inline size_t list_count(const TextList *list)
{
    return list ? list->count : 0;
}

static inline const char *list_text(const TextList *list)
{
    return list ? list->text : NULL;
}

bool list_has(const TextList *list, Text word);
/* A list of words with this one added, or taken out if it was there. NULL if none is left. */
const TextList *list_toggled(const TextList *list, const char *word, Arena *arena);

/* A name may hold anything. So a backslash goes before a separator, a backslash or an outer blank
 * that belongs to the name; before anything else it stands for itself. */

/* Takes the next item off the list, as it is spelled there. */
Text list_cut(Text *list, char separator);
/* Adds what the spelled item stands for, without the bare blanks around it. */
void list_add_meant(Buffer *name, Text item, char separator);
/* Adds the name as an item. */
void list_add_spelled(Buffer *list, Text name, char separator);
