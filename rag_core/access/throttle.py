"""A limit on how often something may happen, for each of many keys."""

import math
import threading
import time
from collections import deque


class Throttle:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._times: dict[str, deque[float]] = {}
        self._lock = threading.Lock()

    def wait_for(self, key: str, most: int) -> int:
        """0, and the attempt is counted; or else the seconds until there is room for one."""
        now = time.monotonic()
        with self._lock:
            times = self._times.pop(key, deque())
            while self._times and self._times[oldest := next(iter(self._times))][-1] < now - self._seconds:
                del self._times[oldest]
            while times and times[0] < now - self._seconds:
                times.popleft()
            self._times[key] = times
            if len(times) >= most:
                return math.ceil(times[0] + self._seconds - now)
            times.append(now)
            return 0

    def forgive(self, key: str) -> None:
        """Takes the last attempt back, once it has proved to be a good one."""
        with self._lock:
            if times := self._times.get(key):
                times.pop()
            if not times:
                self._times.pop(key, None)
