#include "ui/tui/action.h"

bool action_applies(const Action *action, const View *view)
{
    return !action->needs || view_can(view, action->needs);
}

bool action_has_key(const Action *action, const Key *key)
{
    for (Text keys = text_of(action->keys); keys.size;)
        if (text_is(text_word(&keys), key_is(key, " ") ? "Space" : key->name))
            return true;
    return false;
}

const char *action_panes(const Action *action, Arena *arena)
{
    Buffer names = {0};
    for (const View *const *view = VIEWS; *view; view++)
        if (action_applies(action, *view))
            buffer_format(&names, "%s%s", names.count ? "," : "", (*view)->name);
    const char *kept = text_keep(arena, buffer_text(&names)).at;
    buffer_free(&names);
    return kept;
}

const char *action_elsewhere(const Action *action, Arena *arena)
{
    enum { LONGEST_LIST = 40 };
    const char *panes = action_panes(action, arena);
    return strlen(panes) > LONGEST_LIST ? "; ? shows the keys of this one"
                                        : text_format(arena, ": %s", panes).at;
}
