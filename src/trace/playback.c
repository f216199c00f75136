#include "trace/playback.h"

void playback_load(Playback *playback)
{
    const Track *track = playback->track;
    playback->next_start = INT64_MAX;
    if (!track || playback->next == track->rows.count)
        return;
    for (int column = 0; column < (int)COUNT(playback->columns); column++)
        series_unpack(&track->rows, playback->next / BLOCK_ROWS, column, playback->columns[column]);
    playback->next_start = playback->columns[STATE_START][0];
}

void playback_begin(Playback *playback, const Track *track, Time now)
{
    *playback = (Playback){.track = track};
    playback_load(playback);
    playback_skip(playback, now);
}

void playback_end(Playback *playback)
{
    free(playback->playing.at);
}
