/* Results of the layers above, kept as bytes that hold no address. So an index file can hold them
 * too, without knowing what they are. base/stream.h makes such bytes. */
#pragma once

#include "base/dict.h"
#include "base/work.h"
#include "trace/selection.h"

/* The question that a memo answers. Members that do not matter to it stay empty. */
typedef struct {
    const char *topic;
    Window window;
    uint64_t number;
    Text text;
} MemoKey;

/* One about the lanes and the window of a selection. */
static inline MemoKey memo_key(const char *topic, const Selection *selection, uint64_t number)
{
    const Ids *lanes = &selection->lanes;
    return (MemoKey){topic,
                     selection->window,
                     number,
                     {(const char *)lanes->at, lanes->count * sizeof *lanes->at}};
}

/* For the text of a key. */
void memo_add_tracks(Buffer *text, const TrackList *tracks);

typedef struct {
    Text bytes;
    bool owned; /* else they lie in an index file */
} Memo;

typedef struct {
    ARRAY(Memo) all;
    Dict places;    /* in `all`, by the key */
    bool for_index; /* one is being made, so that results are kept for later commands */
} Memos;

/* Its `at` is NULL if none has been kept. */
Text memos_find(const Memos *memos, MemoKey key);
/* Takes over the bytes, which are from the heap and not NULL, and returns them. */
Text memos_keep(Memos *memos, MemoKey key, void *bytes, size_t size);
/* Keeps a copy, if that is for an index and the work that made the result was not stopped. */
void memos_offer(Memos *memos, MemoKey key, const void *result, size_t size, Work *work);
/* Copies out a result of that size, or returns false. */
bool memos_recall(const Memos *memos, MemoKey key, void *result, size_t size);
void memos_free(Memos *memos);
