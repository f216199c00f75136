#include "ui/tui/job.h"

#include "ui/shutdown.h"

#include <assert.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* In milliseconds. No key is read for the first TICK of a job, or TYPING while the user types, so
 * short jobs are never cut off. Progress is drawn once each TICK. */
enum { TYPING = 20, TICK = 50 };
enum { BAR_CELLS = 30 };

typedef struct {
    Browser *browser;
    void (*run)(Browser *browser, void *context);
    void *context;
    JobKind kind;
    const char *title;
    int done; /* an eventfd that becomes readable when it ends */
} Job;

static void *serve(void *argument)
{
    Job *job = argument;
    job->run(job->browser, job->context);
    eventfd_write(job->done, 1);
    return NULL;
}

static bool is_interruptible(const Job *job)
{
    return job->kind >= JOB_INTERRUPTIBLE;
}

static bool is_done(const Job *job, int milliseconds)
{
    return poll(&(struct pollfd){job->done, POLLIN, 0}, 1, milliseconds) > 0;
}

static size_t draw_bar(Canvas *canvas, size_t x, size_t y, uint64_t done, uint64_t total)
{
    if (!total)
        return x;
    Buffer bar = {0};
    double share = (double)MIN(done, total) / (double)total;
    canvas_add_bar(&bar, share, MIN(BAR_CELLS, canvas->display.width / 4));
    x = canvas_format(canvas, x, y, (Style){ACCENT, 0, 0}, "[%s]", buffer_terminated(&bar));
    buffer_free(&bar);
    return canvas_format(canvas, x, y, PLAIN, " %3.0f%%  ", 100 * share);
}

static void draw_load(const Job *job, Canvas *canvas, const Work *work, double seconds)
{
    uint64_t done = work->done, total = work->total;
    size_t y = canvas->display.height / 2, x = draw_bar(canvas, 1, y, done, total);
    canvas_format(canvas, 1, y - 1, WITH(BOLD), "%s", job->title);
    x = canvas_format(canvas, x, y, PLAIN, "%s  %s/s  ", units_bytes(done).text,
                      units_bytes((Wide)((double)done / seconds)).text);
    if (done && done < total && !work->stop)
        canvas_format(canvas, x, y, PLAIN, "%.1f s left",
                      seconds * (double)(total - done) / (double)done);
    canvas_format(canvas, 1, y + 1, WITH(DIM), "%s",
                  work->stop ? "Stopping, and putting what has been read in order… q quits"
                             : "Esc stops, and shows what has been read; q quits");
}

static void draw_step(const Job *job, Canvas *canvas, const Work *work, double seconds)
{
    size_t y = canvas->display.height - FOOTER_ROWS;
    canvas_fill(canvas, 0, y, canvas->display.width, ' ', PLAIN);
    size_t x = canvas_format(canvas, 1, y, WITH(BOLD), "%s… ", job->title);
    x = draw_bar(canvas, x, y, work->done, work->total);
    canvas_format(canvas, x, y, WITH(DIM), "%.1f s  %s", seconds,
                  work->stop ? "Stopping… Q quits" : "Esc stops");
}

static void draw_progress(const Job *job, double seconds)
{
    Browser *browser = job->browser;
    Canvas *canvas = &browser->canvas;
    Display display = screen_display(browser->screen);
    if (job->kind == JOB_LOADING || display.width != canvas->display.width ||
        display.height != canvas->display.height)
        canvas_reset(canvas, display);
    (job->kind == JOB_LOADING ? draw_load : draw_step)(job, canvas, &browser->session->work,
                                                       seconds);
    screen_show(browser->screen, canvas, false);
}

/* In any pane. The last tab opens a menu of the panes that have none. */
static bool may_open_prompt(const Browser *browser, const Key *key)
{
    for (const Action *action = browser->actions; action->name; action++)
        if (action->prompts && action_has_key(action, key))
            return true;
    return key->typed && key->name[0] == '0' + MORE_DIGIT;
}

/* Whether the next key would go into a prompt, once those before it have had their turn. */
static bool comes_as_text(const Browser *browser)
{
    bool text = browser_is_typing(browser) ||
                (browser->key_in_hand && may_open_prompt(browser, browser->key_in_hand));
    EACH (key, browser->typed_ahead)
        text = text ? !key_is(key, "Enter") && !key_is(key, "Esc") : may_open_prompt(browser, key);
    return text;
}

/* One q may only mean to come back, or to leave once the file is written. */
static bool means_quit(const Job *job, const Key *key)
{
    const Browser *browser = job->browser;
    if (is_interruptible(job) || comes_as_text(browser))
        return false;
    size_t count = browser->typed_ahead.count;
    const Key *waiting = count ? browser->typed_ahead.at : NULL;
    bool again = waiting && key_is(&waiting[count - 1], "q");
    bool at_top = job->kind != JOB_WRITING && !browser->back.count && !waiting;
    return key_is(key, "Q") || (key_is(key, "q") && (again || at_top || job->kind == JOB_LOADING));
}

/* Keys that are not meant for the job wait for their turn. `seen` is whether its progress is on the
 * screen: until then, Esc during a background job is meant for the pane. */
static void take_key(const Job *job, const Key *key, bool seen)
{
    Browser *browser = job->browser;
    bool interruptible = is_interruptible(job);
    bool escapes = key_is(key, "Esc") && (!interruptible || (job->kind == JOB_BACKGROUND && seen));
    bool comes_back = key_is(key, "q") && job->kind == JOB_SHOWN && !comes_as_text(browser);
    browser->quit |= key_is(key, "Hangup") || means_quit(job, key);
    browser->background_paused |= escapes && interruptible;
    if (escapes || comes_back || interruptible || browser->quit)
        browser->session->work.stop = true;
    /* Keys that were typed ahead were meant for a result that now does not come. */
    if (escapes || comes_back) {
        browser->typed_ahead.count = 0;
        browser->key_in_hand = NULL;
    }
    if (!escapes)
        *PUSH(browser->typed_ahead) = *key;
}

static void watch(const Job *job)
{
    const Browser *browser = job->browser;
    double start = work_seconds();
    if (is_done(job, job->kind >= JOB_BACKGROUND      ? 0
                     : job->kind == JOB_INTERRUPTIBLE ? TYPING
                                                      : TICK))
        return;
    /* What the user has not asked for must not cover what they are reading. */
    bool is_read = browser->question || browser->message[0] || browser->panel.lines.count,
         covers = job->kind == JOB_UNSEEN || (job->kind == JOB_BACKGROUND && is_read);
    while (!browser->quit && !is_done(job, 0)) {
        double seconds = work_seconds() - start;
        bool seen = !covers && seconds >= browser->thresholds.progress_seconds;
        if (seen)
            draw_progress(job, seconds);
        Key key;
        if (screen_key(browser->screen, TICK, job->done, &key))
            take_key(job, &key, seen);
    }
}

bool job_run(Browser *browser, JobKind kind, const char *title,
             void (*run)(Browser *browser, void *context), void *context)
{
    assert(!browser->job_running);
    browser->job_running = true;
    Work *work = &browser->session->work;
    Job job = {.browser = browser,
               .run = run,
               .context = context,
               .kind = kind,
               .title = title,
               .done = eventfd(0, EFD_CLOEXEC)};
    work_begin(work, 0);
    pthread_t thread;
    if (job.done >= 0 && pthread_create(&thread, NULL, serve, &job) == 0) {
        watch(&job);
        if (browser->quit && !is_done(&job, TICK)) {
            screen_close(browser->screen);
            shutdown_in(thread);
        }
        pthread_join(thread, NULL);
    } else {
        run(browser, context);
    }
    if (job.done >= 0)
        close(job.done);
    browser->job_running = false;
    return !atomic_exchange(&work->stop, false);
}
