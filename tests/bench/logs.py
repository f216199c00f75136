"""Seeded fault-injection and memory logs of any size.

Run as a program, it writes the examples in tests/data again.
"""

import random
from pathlib import Path

DISTINCT = 4096  # bodies of trials; a longer log draws from these, which keeps writing quick

# Code, name, weight, and the median latency in microseconds
EXCEPTIONS = [
    (14, "Warp Illegal Address", 8, 60_000),
    (6, "Warp Misaligned Address", 5, 240_000),
    (5, "Warp Out-of-range Address", 3, 900_000),
    (4, "Warp Illegal Instruction", 1, 20_000),
]
INSTRUCTIONS = [
    "IADD {r}, {r}, R3",
    "FFMA R0, {r}, R5, R0",
    "LDG R2, [{r}]",
    "STG [{r}], R7",
    "@!P0 SHL {r}, R9, 0x2",
]


def reply(*lines):
    return "INFO " + "".join(line + "\r\n" for line in lines) + "\n"


def caught(rng, chance):
    sites = [(0, 41), (1, 64), (2, 87), (3, 112)]
    hits = [site for site in sites if rng.random() < chance]
    return [f"Caught {detector} at line {line}" for detector, line in hits]


def crash(rng, at):
    code, name, _, median = rng.choices(EXCEPTIONS, [row[2] for row in EXCEPTIONS])[0]
    signal = f'Thread 1 "stencil" received signal CUDA_EXCEPTION_{code}, {name}.'
    focus = f"[Switching focus to CUDA kernel 0, grid 1, block ({rng.randrange(64)},0,0)]"
    if rng.random() < 0.1:
        return reply(" stepi", signal, focus) + f"{at} crashed latency is 0\n"
    hits = caught(rng, 0.1)
    seconds, micros = divmod(int(median * rng.lognormvariate(0, 0.7)), 1_000_000)
    return (
        2 * reply(" continue", "Continuing.", *hits, signal, focus)
        + f"{at} crashed latency is {seconds}s {micros}micros\n"
        + ("INFO crash_and_asserted\n" if hits else "")
    )


def ending(rng, at, outcome):
    if outcome == "crash":
        return crash(rng, at)
    if outcome == "hang":
        return f"{at} is hang \n"
    if outcome == "trap":
        trap = reply(" continue", "Program received signal SIGTRAP, Trace/breakpoint trap.")
        return 2 * trap + f"{at} trapped\n"
    hits = caught(rng, 0.3 if outcome == "incorrect" else 0.02)
    return (
        reply(" continue", "Continuing.", *hits, "[Inferior 1 (process 4242) exited normally]")
        + f"{at} executed {outcome}ly\n"
        + (f"INFO {outcome}_and_asserted\n" if hits else "")
        + "INFO Trail # finishes!\n"
    )


def trial(rng):
    """With # in place of its number."""
    line = rng.randrange(30, 120)
    text = "INFO Trial # starts!\n" + reply(
        f" break stencil.cu:{line}", f"Breakpoint 2 at {0x7A0000 + 8 * line:#x}: line {line}."
    )
    if rng.random() < 0.04:
        return text + "INFO Cannot hit the breakpoint!\n"
    register, bit, old = f"R{rng.randrange(12)}", rng.randrange(32), rng.randrange(1 << 20)
    at = f"INFO At trial # fault in register {register}"
    instruction = rng.choice(INSTRUCTIONS).format(r=register)
    fate = rng.choices(["activated", "overwritten", "not observed"], [16, 3, 1])[0]
    weights = [10, 4, (8 if "[" in instruction else 1) * (0.3 + bit / 16), 0.4, 0.3]
    outcome = rng.choices(["correct", "incorrect", "crash", "hang", "trap"], weights)[0]
    return (
        f"{text}INFO Inject into {register}\n"
        f"INFO New value is {old ^ 1 << bit} Old value is {old}\n"
        f"{at} is {fate} at instruction {instruction}\n"
        + ending(rng, at, outcome if fate == "activated" else "correct")
    )


def write_numbered(path, rng, make, first, count):
    bodies = [make(rng).encode().split(b"#") for _ in range(min(count, DISTINCT))]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        for index in range(count):
            body = bodies[index] if index < DISTINCT else rng.choice(bodies)
            file.write((b"%d" % (first + index)).join(body))


def write_campaign(path, trials, seed=1):
    """A GPU-Qin log."""
    write_numbered(path, random.Random(seed), trial, 0, trials)


def kernel_log(rng):
    xid = "NVRM- Xid (PCI-0000-3b-00)- "
    if rng.random() < 0.3:
        return f"{xid}31, Ch 00000010, engmask 00000101, intr 10000000"
    cause = rng.choice(["Out Of Range Address", "Out Of Range Address", "Misaligned Address"])
    return f"{xid}13, Graphics SM Warp Exception on (GPC 1, TPC 0)- {cause};{xid}43, Ch 00000010"


def injection(rng, sassifi):
    kernel = rng.randrange(2)
    opcode = rng.choice(["IADD3", "FFMA", "LDG", "IMAD", "MOV"])
    sdc = 16 if sassifi else 17
    code = rng.choices(
        [3, sdc, 5, 4, 7, sdc + 2], [10, 5, 6 if opcode[0] == "I" else 1, 0.3, 0.5, 0.3]
    )[0]
    messages = kernel_log(rng) if code in (5, 7) else ""
    site = [0, rng.randrange(10**7), rng.random(), rng.random()]
    bit, pc, thread = rng.randrange(32), 16 * rng.randrange(200), rng.randrange(65536)
    seconds = f"{20 if code == 4 else 1 + rng.random():.6f}"
    if sassifi:
        name = ["_Z6smoothPfS_i", "_Z8residualPfS_S_i"][kernel]
        head = "-".join(map(str, [name, *site]))
        return f"{head}:{pc:016x}:{opcode}:{thread}:{bit}:{seconds}:{code}:{messages}\n"
    name = ["grid::smooth(float*, int)", "grid::residual(float*, float*)"][kernel]
    head, old = ";".join(map(str, ["#", name, *site])), rng.randrange(4096)
    return (
        f"{head}:{pc:#x}:{opcode}:{thread}:{1 << bit:#x}:{seconds}:{code}:b'{messages}':"
        f"value_before{old:#x}:value_after{old ^ 1 << bit:#x}\n"
    )


def write_results(path, trials, seed=1, sassifi=False):
    """A result file of NVBitFI, or of SASSIFI."""
    write_numbered(path, random.Random(seed), lambda rng: injection(rng, sassifi), 1, trials)


def write_memory(path, ranks, samples, seed=1):
    """A job's output. The rank a third of the way along leaks, and never finishes."""
    rng, leaking, peaks = random.Random(seed), ranks // 3, [0] * ranks
    places = [f" | node{rank // 8:02} | Rank: {rank} |  " for rank in range(ranks)]
    with open(path, "w") as file:
        for step in range(samples):
            start = f"[FRSS] {8 + step // 120 % 16:02}:{step // 2 % 60:02}:{step % 2 * 30:02} | "
            usual = 600 + (250 if samples // 3 <= step < samples // 2 else 0)
            for rank, noise in enumerate(rng.choices(range(40), k=ranks)):
                rss = usual + rank % 8 * 12 + noise + (1400 * step // samples) * (rank == leaking)
                peaks[rank] = max(peaks[rank], rss)
                file.write(
                    f"{start}MPI_Pcontrol(1){places[rank]}"
                    f"RSS: {rss}M |  HWM: {peaks[rank]}M |  dt: {29 + noise % 3}s\n"
                )
            file.write(f"step {step}: residual {0.7**step:.3e}\n")
        for rank in range(ranks):
            if rank != leaking:
                file.write(f"{start}End{places[rank]}HWM: {peaks[rank]}M |  dt: 2s\n")


if __name__ == "__main__":
    data = Path(__file__).resolve().parents[1] / "data"
    write_campaign(data / "campaign.log", 400)
    write_memory(data / "memory.txt", 16, 24)
    write_results(data / "nvbitfi/stencil/results-modeinst_value-igid7.bfm0.100.txt", 100)
    write_results(data / "nvbitfi/heat/results-modeinst_value-igid7.bfm0.60.txt", 60, seed=2)
    write_results(data / "sassifi/stencil/results-igid0.bfm0.80.txt", 80, seed=3, sassifi=True)
