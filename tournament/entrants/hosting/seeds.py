"""Makes a team's random numbers the same whenever the match is."""

from __future__ import annotations

import random
import sys
from typing import Any

from tournament.entrants.hosting.imports import when_imported


class Seeds:
    """Seeds Python, NumPy and torch, and the generators that a team makes without a seed, such as `default_rng()`."""

    def __init__(self, seed: int) -> None:
        self._entropy = random.Random()  # stands in for the system's
        self.reseed(seed)
        self._take_over_python()
        when_imported("numpy.random", self._take_over_numpy)
        when_imported("torch", lambda torch: torch.manual_seed(self._seed))

    def reseed(self, seed: int) -> None:
        self._seed = seed
        self._entropy.seed(f"entropy {seed}")
        random.seed(seed)
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)
        if "torch" in sys.modules:
            sys.modules["torch"].manual_seed(seed)

    def _take_over_python(self) -> None:
        seed = random.Random.seed

        def seed_repeatably(generator: random.Random, a: Any = None, version: int = 2) -> None:
            caller = sys._getframe(1)
            while caller.f_back is not None and caller.f_globals is vars(random):
                caller = caller.f_back
            # The names of temporary files must still differ from those of another match.
            is_for_names = caller.f_globals.get("__name__") == "tempfile"
            seed(generator, self._entropy.getrandbits(128) if a is None and not is_for_names else a, version)

        random.Random.seed = seed_repeatably  # type: ignore[assignment]
        random.seed = random._inst.seed

    def _take_over_numpy(self, numpy_random: Any) -> None:
        numpy_random.bit_generator.randbits = self._entropy.getrandbits
        numpy_random.seed(self._seed)
