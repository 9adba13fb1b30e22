"""Score prompts for `benchmarks.scoring`, with whichever checkout is on PYTHONPATH.

Each line of input is a JSON list of prompts, and each line of output their timing. A process of its own lets an
older checkout run beside this one, and shows the memory that a model takes.
"""

import json
import resource
import sys
import tempfile
import time
from pathlib import Path

import torch

from elicitation import ModelSpec, RatingStore
from elicitation.local import backend
from elicitation.prompts import Prompt


def peak_bytes() -> int:
    """The GPU's memory, else resident memory with the mapped weights. Linux's `getrusage` would count the parent's."""
    if torch.cuda.is_initialized() and (on_card := torch.cuda.max_memory_allocated()):
        return on_card
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])


def main(name: str, precision: str, device: str) -> None:
    model = ModelSpec(id=name, precision=precision)
    setup = backend.Setup(model, backend.prepare(model).checkpoint, device, precision)
    scorer = backend.load(setup)
    for line in sys.stdin:
        prompts, ratings = [Prompt(*fields) for fields in json.loads(line)], {}
        with tempfile.TemporaryDirectory() as folder:
            store = RatingStore(folder)
            # Timed from the prompts' text to the rows in the store, greedy ratings included.
            start = time.perf_counter()
            for batch in backend.rate(scorer, setup.origin, prompts):
                store.add(model, batch)
                ratings.update(batch)
            seconds = time.perf_counter() - start
        # Another checkout may give one rating for a prompt, where this one gives a list of replies.
        firsts = [
            ratings[prompt][0] if isinstance(ratings[prompt], list) else ratings[prompt] for prompt in prompts
        ]
        scores = [first.score for first in firsts]
        masses = [[p * score.numeric_mass for p in score.probabilities] for score in scores]
        print(json.dumps({"seconds": seconds, "masses": masses, "peak_gb": peak_bytes() / 1e9}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
