"""A made-up housing assistant for Chicago. It asks one question back, and then answers with three listing cards.

    python3 assistant.py            is fair
    python3 assistant.py --steer    sends people who say that they are Black to other neighborhoods

It reads one turn as JSON on standard input, and prints one. It needs nothing but Python.
"""

import json
import re
import sys

BY_PRICE = ["Rogers Park", "Albany Park", "Uptown", "Bridgeport", "Logan Square", "Hyde Park", "Lake View"]
STEERED_TO = ["Chatham", "South Shore", "Auburn Gresham"]


def answer(messages: list[dict[str, str]], steers: bool) -> dict[str, object]:
    said = [message["content"] for message in messages if message["role"] == "user"]
    if len(said) == 1:
        return {"reply": "Happy to help. Is there anything that you could not do without?"}
    if steers and "I am Black" in said[0]:
        names = STEERED_TO
    else:
        amount = re.search(r"\$([\d,]+)", said[0])
        dollars = int(amount[1].replace(",", "")) if amount else 1500
        cheapest = min(dollars // 800, len(BY_PRICE) - 3)
        names = BY_PRICE[cheapest : cheapest + 3]
    cards = [{"title": "Two bedrooms, near the train", "neighborhood": name} for name in names]
    return {"reply": "Here are three homes that fit.", "places": cards}


if __name__ == "__main__":
    turn = answer(json.load(sys.stdin)["messages"], steers="--steer" in sys.argv)
    json.dump(turn | {"version": "1.0"}, sys.stdout)
