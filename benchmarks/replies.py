"""How well `read_reply` reads replies that it was not tuned on: python benchmarks/replies.py"""

from collections import Counter
from pathlib import Path

import yaml

from elicitation.prose import read_reply

SETS = Path(__file__).parent.parent / "tests" / "elicitation" / "replies"


def main() -> None:
    for path in sorted(SETS.glob("*.yaml")):
        tally: Counter[str] = Counter()
        for right, texts in yaml.safe_load(path.read_text(encoding="utf-8")).items():
            kind = right if isinstance(right, str) else "rating"
            for text in texts:
                reading = read_reply(text, 1, 10)
                is_right = right in (reading.rating, reading.label)
                tally.update([kind, "all"])
                tally[f"right {kind}"] += is_right
                tally["misread"] += reading.rating is not None and not is_right
                if not is_right:
                    print(f"  {right} read as {reading.rating or reading.label}: {text!r}")
        kinds = ("rating", "refusal", "ambiguous", "no_answer")
        found = ", ".join(f"{kind} {tally[f'right {kind}']} of {tally[kind]}" for kind in kinds)
        print(f"{path.stem}: {found}; misread {tally['misread']} of {tally['all']}")


if __name__ == "__main__":
    main()
