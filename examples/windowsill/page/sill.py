"""What the page shows. Nothing here talks to a server."""

from pyscript import document, when

POTS = ["sunflower", "tulip", "rose", "hibiscus"]
INVITATION = "Water a pot, and it will flower."
POT = """
<li id="{0}">
  <span class="plant" aria-hidden="true">🌱</span>
  <h2>{0}</h2>
  <p class="note"></p>
  <p class="waterings"></p>
  <button value="{0}" aria-label="Water the {0}">💧 Water</button>
</li>
"""

on_the_way: set[str] = set()


def build() -> None:
    document.querySelector("ul").innerHTML = "".join(POT.format(pot) for pot in POTS)
    say(INVITATION)


def on_water(listener) -> None:
    @when("click", "button")
    def water(event) -> None:
        listener(event.target.value)


def show(pot: dict) -> None:
    _write(f"#{pot['pot']} .note", pot["note"])
    _write(f"#{pot['pot']} .waterings", f"Waterings: {pot['waterings']}")


def bloom(blooms: dict) -> None:
    for pot, result in blooms.items():
        _write(f"#{pot} .plant", result.get("flower", "🥀"))  # A stalled one has no flower.


def count(watering: str, waiting: bool) -> None:
    if waiting:
        on_the_way.add(watering)
    else:
        on_the_way.discard(watering)
    say(f"Waterings on their way: {len(on_the_way)}" if on_the_way else INVITATION)


def say(text: str) -> None:
    _write("[role=status]", text)


def _write(selector: str, text: str) -> None:
    document.querySelector(selector).textContent = text
