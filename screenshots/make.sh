#!/bin/bash
# Takes the pictures in this directory from the program that $RANKLET names, in an xterm with sixel.
# Debian packages: xvfb xterm xdotool imagemagick fonts-dejavu-core
set -euo pipefail

pictures=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
cd "$pictures/../tests/data"
export LC_ALL=C.UTF-8 COLORTERM=truecolor
unset NO_COLOR TMUX

mkfifo "$scratch/display"
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1800x1200x24 3>"$scratch/display" &
server=$!
trap 'kill $server; rm -r "$scratch"' EXIT
DISPLAY=:$(head -n 1 "$scratch/display")
export DISPLAY

# shoot NAME ROWS 'ARGUMENTS' KEYS...
shoot() {
    local name=$1 rows=$2 arguments window
    read -ra arguments <<<"$3"
    shift 3
    xterm -ti vt340 -tn xterm-256color -xrm 'XTerm*numColorRegisters: 256' \
        -xrm 'XTerm*maxGraphicSize: 1800x1200' -fa 'DejaVu Sans Mono' -fs 10 -b 8 \
        -bg '#101216' -fg '#d8dee9' -geometry "124x$rows+0+0" -e "$RANKLET" "${arguments[@]}" &
    local terminal=$!
    window=$(xdotool search --sync --onlyvisible --class xterm)
    xdotool mousemove 2 2 sleep 1
    for keys; do
        if [ "$keys" = Enter ]; then xdotool key Return; else xdotool type -- "$keys"; fi
        sleep 0.3
    done
    sleep 0.7
    import -window "$window" png:- | convert - +repage +dither -colors 255 -strip "PNG8:$pictures/$name.png"
    xdotool type Q
    wait $terminal
}

shoot timeline 35 flame.prv 2 T iteration:3-5 Enter jj
shoot timeline-cells 35 'flame.prv --graphics off' 2 T iteration:3-5 Enter jj
shoot overview 38 flame.prv
shoot states 20 flame.prv 3 f 'duration > 10ms' Enter
shoot stack 26 flame.prv 5 jjjj
shoot profile 24 stencil.paje 6 b
shoot waits 30 flame.prv 8
shoot phases 24 flame.prv :phases Enter
shoot iterations 28 flame.prv :iterations Enter
shoot histogram 22 flame.prv :histogram Enter f _omp_fn Enter b
shoot flame-graph 20 flame.prv :calls Enter p
shoot matrix 24 stencil.paje :matrix Enter jjjjjj ll
shoot diff 32 'diff -i healthy.paje late-sender.paje'
shoot hang 14 hang :where Enter
shoot gpu 32 train 2
shoot crashes 34 campaign.log
shoot memory 30 memory.txt :memory Enter
