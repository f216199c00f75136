#!/bin/bash
# Takes the pictures in this directory from the program that $RANKLET names.
# Debian packages: xvfb xterm tmux imagemagick fonts-dejavu-core
set -euo pipefail

pictures=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
cd "$pictures/../tests/data"
export LC_ALL=C.UTF-8
unset NO_COLOR TMUX

mux() { tmux -S "$scratch/socket" -f "$scratch/tmux.conf" "$@"; }

cat >"$scratch/tmux.conf" <<END
set -g status off
set -g default-terminal tmux-256color
set -s escape-time 0
set -s exit-empty off
END

mkfifo "$scratch/display"
Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1600x1200x24 3>"$scratch/display" &
server=$!
trap 'mux kill-server; kill $server; rm -r "$scratch"' EXIT
DISPLAY=:$(head -n 1 "$scratch/display")
export DISPLAY

# shoot NAME ROWS FILE KEY...
shoot() {
    local name=$1 rows=$2 file=$3
    shift 3
    # At some sizes of this font, an underscore falls outside its cell.
    xterm -fa 'DejaVu Sans Mono' -fs 11 -xrm 'XTerm.vt100.scaleHeight: 1.05' -b 8 \
        -bg '#16181d' -fg '#d8dae0' -geometry "110x$rows+0+0" -T "$name" \
        -e tmux -S "$scratch/socket" -f "$scratch/tmux.conf" new-session "$RANKLET" "$file" &
    local terminal=$!
    timeout 20 sh -c 'until tmux -S "$0" capture-pane -p 2>&1 | grep -q "? help"; do sleep 0.1; done' \
        "$scratch/socket"
    for key; do
        mux send-keys "$key"
        sleep 0.1
    done
    sleep 0.7
    import -window "$name" png:- | convert - +repage +dither -colors 128 -strip "PNG8:$pictures/$name.png"
    mux send-keys Q
    wait $terminal
}

shoot overview 30 stencil.paje
shoot timeline 30 stencil.paje 2 T ..150ms Enter jjjjj @ 47ms Enter
shoot states 20 stencil.paje :states Enter f 'duration > 10ms and name ~ /Wait/' Enter
shoot stack 24 hybrid.prv :stack Enter jjj
shoot profile 24 stencil.paje :profile Enter b ":sort -self" Enter
shoot flame-graph 12 hybrid.prv :calls Enter p
shoot waits 24 stencil.paje :waits Enter
shoot matrix 23 stencil.paje :matrix Enter jjjjjj ll
shoot histogram 23 stencil.paje :histogram Enter f computing Enter b jjjjjj lllllllllllllll
shoot crashes 22 campaign.log :crashes Enter
shoot memory 30 memory.txt :memory Enter
