"""Running seeded schedules. A schedule is a list of calls to a world's steps."""

import os

from hypothesis import HealthCheck, Phase, given, note, seed, settings
from hypothesis import strategies as st

SCHEDULES = int(os.environ.get("SHORTLIST_SCHEDULES", 1000))
SEED = int(os.environ.get("SHORTLIST_SEED", 1))


def step(name, *arguments):
    return st.tuples(st.just(name), *arguments)


def run_schedules(make_world, worlds, schedules, shrink=True):
    """Returns how many ran."""
    verdicts = []

    @seed(SEED)
    @settings(
        max_examples=SCHEDULES,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
    )
    @given(worlds, schedules)
    def run(options, schedule):
        note(f"{options}\n{schedule}")
        world = make_world(**options)
        for steps in schedule:
            for name, *arguments in steps:
                getattr(world, name)(*arguments)
        world.settle()
        verdicts.append(world.check())

    run()
    return len(verdicts)
