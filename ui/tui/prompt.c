#include "ui/tui/prompt.h"

#include "base/utf8.h"

#include <strings.h>

enum { MENU_ROWS = 14 };

void prompt_free(Prompt *prompt)
{
    buffer_free(&prompt->text);
    free(prompt->choices.at);
    arena_free(&prompt->arena);
    *prompt = (Prompt){0};
}

static void replace(Prompt *prompt, size_t from, size_t to, Text text)
{
    Buffer *line = &prompt->text;
    buffer_room(line, text.size);
    memmove(line->at + from + text.size, line->at + to, line->count - to);
    if (text.size)
        memcpy(line->at + from, text.at, text.size);
    line->count += text.size - (to - from);
    prompt->caret = from + text.size;
    prompt->chosen = 0;
    buffer_terminated(line);
}

void prompt_set(Prompt *prompt, Text text)
{
    replace(prompt, 0, prompt->text.count, text);
}

void prompt_offer(Prompt *prompt, Text text, Text remark)
{
    *PUSH(prompt->choices) =
        (PromptChoice){text_keep(&prompt->arena, text), text_keep(&prompt->arena, remark), false};
}

void prompt_know(Prompt *prompt, Text text)
{
    prompt_offer(prompt, text, TEXT("not here"));
    LAST(prompt->choices).hidden = true;
}

typedef enum { SAME, SAME_BUT_FOR_CASE, BEGINS, HOLDS, LACKS } Closeness;

static Closeness closeness_of(Text choice, const char *word)
{
    const char *place = strcasestr(choice.at, word);
    if (place != choice.at)
        return place ? HOLDS : LACKS;
    return choice.size > strlen(word) ? BEGINS : text_is(choice, word) ? SAME : SAME_BUT_FOR_CASE;
}

/* The closest come first. */
static Ids matching_choices(const Prompt *prompt, Text typed)
{
    Ids found = {0};
    char *word = strndup(typed.size ? typed.at : "", typed.size);
    for (Closeness wanted = SAME; word && wanted <= (prompt->menu ? HOLDS : BEGINS); wanted++)
        for (uint32_t i = 0; i < prompt->choices.count; i++)
            if (closeness_of(prompt->choices.at[i].text, word) == wanted &&
                (wanted == SAME || !prompt->choices.at[i].hidden))
                *PUSH(found) = i;
    free(word);
    return found;
}

static size_t word_start(const Prompt *prompt)
{
    size_t start = prompt->menu ? 0 : prompt->caret;
    while (start && (is_word(prompt->text.at[start - 1]) || prompt->text.at[start - 1] == '.' ||
                     prompt->text.at[start - 1] & 0x80))
        start--;
    return start;
}

static Ids completions(const Prompt *prompt)
{
    size_t start = word_start(prompt);
    return matching_choices(prompt,
                            (Text){buffer_text(&prompt->text).at + start,
                                   (prompt->menu ? prompt->text.count : prompt->caret) - start});
}

/* In a menu, to the chosen entry. Otherwise as far as all completions agree. */
static void complete(Prompt *prompt)
{
    Ids found = completions(prompt);
    Text common = found.count
                      ? prompt->choices.at[found.at[MIN(prompt->chosen, found.count - 1)]].text
                      : TEXT("");
    for (size_t i = 1; !prompt->menu && i < found.count; i++)
        while (strncasecmp(common.at, prompt->choices.at[found.at[i]].text.at, common.size) != 0)
            common.size--;
    if (found.count)
        replace(prompt, word_start(prompt), prompt->menu ? prompt->text.count : prompt->caret,
                common);
    free(found.at);
}

static size_t step(const Prompt *prompt, int direction)
{
    size_t at = prompt->caret, end = direction < 0 ? 0 : prompt->text.count;
    while (at != end) {
        at += (size_t)direction;
        if (at == end || (prompt->text.at[at] & 0xc0) != 0x80)
            break;
    }
    return at;
}

static size_t previous_word(const Prompt *prompt)
{
    size_t at = prompt->caret;
    while (at && prompt->text.at[at - 1] == ' ')
        at--;
    while (at && prompt->text.at[at - 1] != ' ')
        at--;
    return at;
}

static void recall(Prompt *prompt, bool older)
{
    size_t count = prompt->history->count;
    prompt->recalled =
        older ? MIN(prompt->recalled + 1, count) : prompt->recalled - MIN(prompt->recalled, 1);
    prompt_set(prompt,
               text_of(prompt->recalled ? prompt->history->at[count - prompt->recalled] : ""));
}

static bool move_caret(Prompt *prompt, const Key *key)
{
    const struct {
        const char *keys[2];
        size_t caret;
    } moves[] = {
        {{"Left", "Ctrl-B"}, step(prompt, -1)},
        {{"Right", "Ctrl-F"}, step(prompt, 1)},
        {{"Home", "Ctrl-A"}, 0},
        {{"End", "Ctrl-E"}, prompt->text.count},
    };
    for (size_t i = 0; i < COUNT(moves); i++) {
        if (key_is(key, moves[i].keys[0]) || key_is(key, moves[i].keys[1])) {
            prompt->caret = moves[i].caret;
            return true;
        }
    }
    return false;
}

static bool erase(Prompt *prompt, const Key *key)
{
    const struct {
        const char *key;
        size_t other_end;
    } erasures[] = {
        {"Backspace", step(prompt, -1)},   {"Delete", step(prompt, 1)},
        {"Ctrl-D", step(prompt, 1)},       {"Ctrl-U", 0},
        {"Ctrl-W", previous_word(prompt)}, {"Ctrl-K", prompt->text.count},
    };
    for (size_t i = 0; i < COUNT(erasures); i++) {
        if (key_is(key, erasures[i].key)) {
            replace(prompt, MIN(prompt->caret, erasures[i].other_end),
                    MAX(prompt->caret, erasures[i].other_end), TEXT(""));
            return true;
        }
    }
    return false;
}

static void choose(Prompt *prompt, bool down)
{
    Ids found = completions(prompt);
    prompt->chosen =
        found.count ? (prompt->chosen + (down ? 1 : found.count - 1)) % found.count : 0;
    free(found.at);
}

PromptEvent prompt_key(Prompt *prompt, const Key *key)
{
    bool vertical = key_is(key, "Up") || key_is(key, "Down");
    if (key_is(key, "Esc") || key_is(key, "Ctrl-G"))
        return PROMPT_CANCELLED;
    if (key_is(key, "Enter")) {
        if (prompt->menu)
            complete(prompt);
        return PROMPT_ACCEPTED;
    }
    if (key->typed)
        replace(prompt, prompt->caret, prompt->caret, text_of(key->name));
    else if (key_is(key, "Tab"))
        complete(prompt);
    else if (vertical && prompt->menu)
        choose(prompt, key_is(key, "Down"));
    else if (vertical || key_is(key, "Ctrl-P") || key_is(key, "Ctrl-N"))
        recall(prompt, key_is(key, "Up") || key_is(key, "Ctrl-P"));
    else if (move_caret(prompt, key) || !erase(prompt, key))
        return PROMPT_SAME;
    return PROMPT_CHANGED;
}

static void draw_menu(const Prompt *prompt, Canvas *canvas, size_t bottom)
{
    Ids found = completions(prompt);
    size_t rows = MIN(found.count, MIN(MENU_ROWS, bottom - MIN(bottom, 3))), widest = 0,
           width = canvas->display.width;
    size_t first = prompt->chosen < rows ? 0 : prompt->chosen + 1 - rows;
    EACH (choice, prompt->choices)
        widest = MAX(widest, MIN(utf8_width(choice->text), width / 2));
    if (rows) {
        canvas_fill(canvas, 0, bottom - rows - 1, width, U'─', WITH(DIM));
        canvas_format(canvas, 2, bottom - rows - 1, WITH(DIM), " %zu of %zu ", prompt->chosen + 1,
                      found.count);
    }
    for (size_t row = 0, y = bottom - rows; row < rows; row++, y++) {
        const PromptChoice *choice = &prompt->choices.at[found.at[first + row]];
        canvas_fill(canvas, 0, y, width, ' ', PLAIN);
        canvas_text(canvas, 2, y, widest, choice->text, PLAIN);
        canvas_text(canvas, widest + 5, y, SIZE_MAX, choice->remark,
                    WITH(first + row == prompt->chosen ? 0 : DIM));
        canvas_emphasise(canvas, 0, y, first + row == prompt->chosen ? width : 0, REVERSE);
    }
    free(found.at);
}

static void draw_hint(const Prompt *prompt, Canvas *canvas, size_t x, size_t y)
{
    Ids found =
        prompt->menu || word_start(prompt) == prompt->caret ? (Ids){0} : completions(prompt);
    if (found.count)
        x = canvas_text(canvas, x, y, SIZE_MAX, TEXT("Tab:"), WITH(DIM));
    else if (!prompt->text.count)
        canvas_text(canvas, x, y, SIZE_MAX, text_of(prompt->hint), WITH(DIM));
    EACH (index, found)
        x = canvas_text(canvas, x + 1, y, SIZE_MAX, prompt->choices.at[*index].text, WITH(DIM));
    free(found.at);
}

void prompt_draw(const Prompt *prompt, Canvas *canvas)
{
    size_t y = canvas->display.height - 1, width = canvas->display.width;
    canvas_fill(canvas, 0, y, width, ' ', PLAIN);
    size_t left = canvas_format(canvas, 1, y, (Style){ACCENT, 0, BOLD}, "%s ", prompt->label);
    Text text = buffer_text(&prompt->text);
    const char *caret = text.at + prompt->caret,
               *mistake = text.at + MIN(prompt->complaint.position, text.size + 1) - 1;
    while (text.at < caret && left + utf8_width(text_between(text.at, caret)) + 2 > width)
        utf8_take(&text);
    draw_hint(prompt, canvas, canvas_text(canvas, left, y, SIZE_MAX, text, PLAIN) + 3, y);
    canvas_emphasise(canvas, left + utf8_width(text_between(text.at, caret)), y, 1, REVERSE);
    if (prompt->menu)
        draw_menu(prompt, canvas, y - (prompt->complaint.kind != ERROR_NONE && y));
    if (!prompt->complaint.kind)
        return;
    Text message = text_of(prompt->complaint.message);
    size_t x = prompt->complaint.position && mistake >= text.at
                   ? left + utf8_width(text_between(text.at, mistake))
                   : 0;
    message = text_cut(&message, '\n');
    if (text_starts(message, "--where, "))
        text_skip_past(&message, ": ");
    canvas_fill(canvas, 0, y - 1, width, ' ', PLAIN);
    size_t size = utf8_width(message);
    canvas_text(canvas, x + size + 2 > width && size + 1 < x ? x - size - 1 : x + (x ? 2 : 1),
                y - 1, SIZE_MAX, message, (Style){RED, 0, BOLD});
    canvas_put(canvas, x, y - 1, x ? U'▼' : ' ', (Style){RED, 0, BOLD});
}
