"""Times rivals in turn, so that a slow spell of the machine falls on all of them."""

import statistics
import time
from collections.abc import Callable, Mapping


def medians(
    rivals: Mapping[str, Callable[[int], object]],
    rounds: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Milliseconds for a call. Each rival gets the round's number, after one unmeasured call."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for at in range(-1, rounds):
        for name, rival in rivals.items():
            started = clock()
            rival(at)
            times[name].append((clock() - started) * 1000)
    return {name: statistics.median(spent[1:]) for name, spent in times.items()}


def report(times: Mapping[str, float], *ratios: tuple[str, str]) -> None:
    for name, milliseconds in times.items():
        print(f"  {name:44} {milliseconds:9.2f} ms")
    for above, below in ratios:
        if above in times and below in times:
            print(f"  {above} / {below}: {times[above] / times[below]:.2f}", flush=True)
