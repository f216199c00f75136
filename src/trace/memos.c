#include "trace/memos.h"

void memo_add_tracks(Buffer *text, const TrackList *tracks)
{
    EACH (track, *tracks) {
        uint32_t which[] = {(*track)->lane, (*track)->type, (*track)->level};
        buffer_add(text, KEY(which));
    }
}

static Buffer spell(MemoKey key)
{
    Window window = key.window;
    int64_t numbers[] = {window.from, window.to, window.closed, (int64_t)key.number};
    Buffer spelled = {0};
    buffer_add(&spelled, KEY(numbers));
    buffer_string(&spelled, key.topic);
    buffer_byte(&spelled, '\0');
    buffer_add(&spelled, key.text);
    return spelled;
}

Text memos_find(const Memos *memos, MemoKey key)
{
    Buffer spelled = spell(key);
    const uint64_t *place = dict_find(&memos->places, 0, buffer_text(&spelled));
    buffer_free(&spelled);
    return place ? memos->all.at[*place].bytes : (Text){0};
}

Text memos_keep(Memos *memos, MemoKey key, void *bytes, size_t size)
{
    Buffer spelled = spell(key);
    *dict_put(&memos->places, 0, buffer_text(&spelled)) = memos->all.count;
    *PUSH(memos->all) = (Memo){{bytes, size}, .owned = true};
    buffer_free(&spelled);
    return LAST(memos->all).bytes;
}

void memos_offer(Memos *memos, MemoKey key, const void *result, size_t size, Work *work)
{
    if (memos->for_index && size && !work_stopped(work))
        memos_keep(memos, key, memcpy(NEW_RAW(char, size), result, size), size);
}

bool memos_recall(const Memos *memos, MemoKey key, void *result, size_t size)
{
    Text kept = memos_find(memos, key);
    return kept.at && kept.size == size && memcpy(result, kept.at, size);
}

void memos_free(Memos *memos)
{
    EACH (memo, memos->all)
        if (memo->owned)
            free((void *)memo->bytes.at);
    free(memos->all.at);
    dict_free(&memos->places);
}
