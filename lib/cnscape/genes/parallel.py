"""Running many independent draws, such as permutations and resamples."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from cnscape.callbacks import Progress
from cnscape.errors import validate_range


@dataclass(frozen=True)
class Runner:
    """Maps a function over draws on ``threads`` threads, reporting to ``progress``. Neither changes a result."""

    threads: int = 1
    progress: Progress | None = None

    def __post_init__(self) -> None:
        validate_range("threads", self.threads, 1, 1024)

    def map[Draw, Value](self, function: Callable[[Draw], Value], draws: Sequence[Draw], label: str) -> Iterator[Value]:
        """Yield the value of each draw, in order. Closing the iterator cancels the pending draws."""
        with ThreadPoolExecutor(self.threads) as pool:
            values = pool.map(function, draws) if self.threads > 1 else map(function, draws)
            try:
                yield from self.progress(values, label, len(draws)) if self.progress else values
            finally:
                pool.shutdown(cancel_futures=True)


SERIAL_RUNNER = Runner()
