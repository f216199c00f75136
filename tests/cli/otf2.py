"""Writes OTF2 archives for the tests and the examples, by calling libotf2."""

import ctypes
import subprocess
from ctypes import c_double, c_uint8, c_uint32, c_uint64

NONE, NO_TIME = 2**32 - 1, 2**64 - 1
WORLD = 0
CHUNK_BYTES = 256 * 1024

# The numbers that OTF2 gives to paradigms, roles of regions, types and so on.
COMPILER, OPENMP, MPI, CUDA = 2, 3, 4, 5
FUNCTION, WRAPPER, LOOP, PARALLEL, CRITICAL, BARRIER = 1, 2, 3, 5, 12, 16
THREAD, STREAM = 1, 2
UINT64, DOUBLE, STRING = 4, 10, 11
ACCUMULATED, ABSOLUTE = 0, 17
ALL_LOCATIONS, MEMBERS, SELF = 4, 5, 6

flags = subprocess.check_output(["pkg-config", "--libs-only-l", "otf2"], text=True)
LIBRARY = ctypes.CDLL(f"lib{flags.split()[0].removeprefix('-l')}.so")
ALWAYS_FLUSH = ctypes.CFUNCTYPE(c_uint8)(lambda: 1)
FLUSHING = (ctypes.c_void_p * 2)(ctypes.cast(ALWAYS_FLUSH, ctypes.c_void_p))


def get(name, *arguments):
    """An integer of any width is passed in a whole word."""
    function = getattr(LIBRARY, f"OTF2_{name}")
    function.restype = c_uint64
    return function(*(c_uint64(each) if isinstance(each, int) else each for each in arguments))


def do(name, *arguments):
    assert get(name, *arguments) % 2**32 == 0, f"{name}{arguments} has failed"


def array(kind, items):
    return (kind * len(items))(*items)


def bits(number):
    return c_uint64.from_buffer(c_double(number)).value if isinstance(number, float) else number


class Location:
    """Its records are given in time order, with times from the archive's origin."""

    def __init__(self, archive, name, kind, group, number):
        self.archive, self.id, self.records = archive, number, []
        self.region_ids, self.offsets = [], []
        archive.locations.append(self)
        archive.define("Location", number, archive.string(name), kind, 0, group)

    def put(self, record, time, *operands, **attributes):
        self.records.append((record, time, operands, self.archive.attributes(attributes)))

    def own_id(self, name):
        """Like Score-P, it numbers the regions as it meets them."""
        region = self.archive.region(name)
        if self.archive.maps_ids and region not in self.region_ids:
            self.region_ids.append(region)
        return self.region_ids.index(region) if self.archive.maps_ids else region

    def enter(self, time, name, **attributes):
        self.put("Enter", time, self.own_id(name), **attributes)

    def leave(self, time, name):
        self.put("Leave", time, self.own_id(name))

    def call(self, name, start, end, *records):
        self.enter(start, name)
        for record in records:
            self.put(*record)
        self.leave(end, name)

    def send(self, start, end, peer, tag=0, size=8, comm=WORLD):
        self.call("MPI_Send", start, end, ("MpiSend", start, peer, comm, tag, size))

    def receive(self, start, end, peer, tag=0, size=8, comm=WORLD):
        self.call("MPI_Recv", start, end, ("MpiRecv", end, peer, comm, tag, size))

    def post_receive(self, start, end, request):
        self.call("MPI_Irecv", start, end, ("MpiIrecvRequest", start, request))

    def collective(self, name, start, end, comm=WORLD, root=NONE, size=8):
        self.call(name, start, end, ("MpiCollectiveBegin", start), ("MpiCollectiveEnd", end, 0, comm, root, size, size))

    def measure(self, time, metric, *values):
        types = [DOUBLE if isinstance(value, float) else UINT64 for value in values]
        self.put("Metric", time, metric, len(values), array(c_uint8, types), array(c_uint64, list(map(bits, values))))

    def write(self, handle):
        out = get("Archive_GetEvtWriter", handle, self.id)
        for record, time, operands, attributes in self.records:
            listed = get("AttributeList_New")
            for attribute in attributes:
                do("AttributeList_AddAttribute", listed, *attribute)
            do(f"EvtWriter_{record}", out, listed, self.archive.origin + time, *operands)
            do("AttributeList_Delete", listed)
        do("Archive_CloseEvtWriter", handle, out)
        out = get("Archive_GetDefWriter", handle, self.id)
        if self.region_ids:
            ids = get("IdMap_CreateFromUint32Array", len(self.region_ids), array(c_uint32, self.region_ids), 0)
            do("DefWriter_WriteMappingTable", out, 3, ids)
        for time, offset in self.offsets:
            do("DefWriter_WriteClockOffset", out, self.archive.origin + time, offset, c_double())
        do("Archive_CloseDefWriter", handle, out)


class Archive:
    """`ranks` has the first thread of each. Their ids fall, so that no id can pass for a rank."""

    def __init__(self, ranks, creator="Score-P 8.4", rate=10**9, origin=0):
        self.creator, self.origin, self.maps_ids = creator, origin, creator.startswith("Score-P")
        self.definitions, self.ids, self.locations = [], {}, []
        self.define("ClockProperties", rate, origin, 0, NO_TIME)
        self.define("SystemTreeNode", 0, self.string("node1"), self.string("node"), NONE)
        for rank in range(max(ranks, 1)):
            self.define("LocationGroup", rank, self.string(f"MPI Rank {rank}" if ranks else "Process"), 1, 0, NONE)
        self.ranks = [Location(self, "Master thread", THREAD, rank, ranks - 1 - rank) for rank in range(ranks)]
        if ranks:
            self.group(ALL_LOCATIONS, [rank.id for rank in self.ranks])
            self.communicator("MPI_COMM_WORLD", range(ranks))

    def define(self, record, *operands):
        self.definitions.append((record, operands))

    def add(self, record, *operands, key=None, space=None):
        """Defines it with the next id, unless its key has one already."""
        ids, key = self.ids.setdefault(space or record, {}), object() if key is None else key
        if key not in ids:
            ids[key] = len(ids)
            self.define(record, ids[key], *operands)
        return ids[key]

    def string(self, text):
        return self.add("String", text.encode(), key=text)

    def region(self, name, paradigm=COMPILER, role=FUNCTION, file="", line=0):
        named, paradigm = self.string(name), MPI if name.startswith("MPI_") and self.maps_ids else paradigm
        return self.add("Region", named, named, self.string(""), role, paradigm, 0, self.string(file), line, line, key=name)

    def attributes(self, values):
        typed = [(name, *((STRING, self.string(value)) if isinstance(value, str) else (UINT64, value))) for name, value in values.items()]
        return [(self.add("Attribute", self.string(name), self.string(""), kind, key=name), kind, value) for name, kind, value in typed]

    def group(self, kind, members):
        return self.add("Group", self.string(""), kind, MPI, 0, len(members), array(c_uint64, members))

    def communicator(self, name, ranks, other_side=None):
        groups = [self.group(MEMBERS if side else SELF, side) for side in (ranks, other_side) if side is not None]
        return self.add("InterComm" if other_side else "Comm", self.string(name), *groups, NONE, 0, space="Comm")

    def metric(self, *names, mode=ACCUMULATED, kind=UINT64):
        empty = self.string("")
        members = [self.add("MetricMember", self.string(name), empty, 0, mode, kind, 1, 0, empty) for name in names]
        return self.add("MetricClass", len(members), array(c_uint32, members), 0, 0)

    def thread(self, rank, name="OMP thread 1"):
        return Location(self, name, THREAD, rank, len(self.locations) << 32 | rank)

    def stream(self, rank, name):
        """In a group of its own, as Score-P 9 has it."""
        group = 2**20 + len(self.locations)
        self.define("LocationGroup", group, self.string("CUDA Context"), 2, 0, rank)
        return Location(self, name, STREAM, group, len(self.locations) << 32 | rank)

    def write(self, directory):
        handle = get("Archive_Open", bytes(directory), b"traces", 0, CHUNK_BYTES, CHUNK_BYTES, 1, 1)
        do("Archive_SetFlushCallbacks", handle, FLUSHING, None)
        do("Archive_SetSerialCollectiveCallbacks", handle)
        do("Archive_SetCreator", handle, self.creator.encode())
        do("Archive_OpenEvtFiles", handle)
        do("Archive_OpenDefFiles", handle)
        for location in self.locations:
            location.write(handle)
        do("Archive_CloseEvtFiles", handle)
        do("Archive_CloseDefFiles", handle)
        out = get("Archive_GetGlobalDefWriter", handle)
        counts = {location.id: len(location.records) for location in self.locations}
        for record, operands in self.definitions:
            if record == "Location":
                operands = (*operands[:3], counts[operands[0]], operands[4])
            do(f"GlobalDefWriter_Write{record}", out, *operands)
        do("Archive_Close", handle)
        return directory
