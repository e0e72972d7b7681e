"""Which dwords a loop's instructions touch, to tell whether its stores can reach its loads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...mir import Instruction
from ..memory.spaces import Space
from ..state.access import Transfer
from ..state.batch import Batch
from ..state.waves import Waves

Dwords = dict[Space, set[int]]


class Footprints:
    """Records every access of a batch, from when it is made until `stop`."""

    def __init__(self, batch: Batch) -> None:
        self._hearers = batch.hearers["on_access"]
        self._hearers.append(self._record)
        self._stored: Dwords = defaultdict(set)
        self._loaded: dict[Instruction, Dwords] = defaultdict(lambda: defaultdict(set))

    def stop(self) -> None:
        if self._record in self._hearers:
            self._hearers.remove(self._record)

    def stores_reach(self, loads: Iterable[Instruction]) -> bool:
        places = (place for load in loads for place in self._loaded[load].items())
        return any(dwords & self._stored[space] for space, dwords in places)

    def _record(self, waves: Waves, transfer: Transfer) -> None:
        for access in transfer.accesses:
            for space in {leg.space for leg in access.legs}:
                touched = np.concatenate([dwords for _, dwords in access.dwords_in(space)])
                dwords = np.unique(touched).tolist()
                if transfer.kind != "load":
                    self._stored[space].update(dwords)
                if transfer.kind != "store":
                    self._loaded[transfer.instruction][space].update(dwords)
