import numpy as np


def test_several_levels_are_ticked_as_the_event(user, write_csv):
    status = ["relapse", "died", "well & alive"] * 10 + ["died"] * 3
    ages = np.random.default_rng(0).integers(40, 80, 33)
    user.open(write_csv("trial.csv", {"status": status, "age": ages}))
    user.choose("Response (Y)", "status")
    user.choose("Kind of outcome", "Yes/no (logistic)")
    user.add("age")
    user.choose("Event", "Several…")
    user.click("relapse")
    user.click("died")
    user.answer("OK")
    assert user.find("Event").currentText() == "died or relapse"
    assert "death or relapse" in user.read("summary")
    assert user.results.analysis.fit.events == 23
