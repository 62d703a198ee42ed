import threading

from regdesk.engine.selection import stepwise
from regdesk.gui.tasks.jobs import threads_ended
from tests.effects import cohort
from tests.gui.user import wait_until


def test_slow_steps_are_counted_and_stop_ends_the_work(user, write_csv, monkeypatch):
    walk, resumed, rounds = stepwise.walk, threading.Event(), []

    def slow_walk(*arguments):
        for taken in walk(*arguments):
            rounds.append(taken)
            yield taken
            resumed.wait(30)

    user.open(write_csv("cohort.csv", cohort().to_dict("list")))
    user.choose("Response (Y)", "y")
    user.add("age", "sex", "ill", "wait")
    user.wait()
    monkeypatch.setattr(stepwise, "walk", slow_walk)
    user.choose("Method", "Forward selection")
    wait_until(lambda: "step 2" in user.labels(user.window.statusBar()), 10)
    user.results.stop()
    resumed.set()
    wait_until(lambda: threads_ended(0))
    assert len(rounds) == 2
