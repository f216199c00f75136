#!/bin/sh
# Records the programs of planted.c again. Needs SimGrid (Debian: libsimgrid-dev).
set -eu
source=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
smpicc -O2 -o planted "$source/planted.c"
seq -f 'node%g' 0 15 > hosts

# The argument is the node whose link is slow, if any.
platform() {
    echo '<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'
    echo '<platform version="4.1"><zone id="site" routing="Cluster">'
    for node in $(cat hosts); do
        [ "$node" = "$1" ] && rate=50MBps || rate=1.25GBps
        echo "<host id='$node' speed='1Gf'/>"
        echo "<link id='$node' bandwidth='$rate' latency='8us' sharing_policy='SPLITDUPLEX'/>"
        echo "<host_link id='$node' up='${node}_UP' down='${node}_DOWN'/>"
    done
    echo '<backbone id="spine" bandwidth="400GBps" latency="1us"/></zone></platform>'
}

while read -r name ranks slow; do
    platform "$slow" > platform.xml
    TMPDIR=. smpirun -np "$ranks" -platform platform.xml -hostfile hosts -trace -trace-file run.paje \
        --cfg=tracing/smpi/computing:yes --cfg=tracing/smpi/display-sizes:yes \
        --cfg=smpi/simulate-computation:no --log=root.thres:critical ./planted "$name" < /dev/null ||
        [ "$name" = hang ]
    gzip -9n < run.paje > "$source/../planted/$name.paje.gz"
done << END
healthy 6
hang 12
slow_ranks 14
gradient 16
moving_imbalance 8
serial_section 16
master_bottleneck 7
pipeline 10
late_sender 8
late_receiver 12
bandwidth 8
slow_link 14 node9
slowdown 6
END
