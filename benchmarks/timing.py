"""How every benchmark times things."""

import time


def seconds(work, repeats=5):
    """The best of several times, since other programs only ever add to them."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
