from tests.repeated import visits


def opened(user, write_csv, name):
    user.open(write_csv("visits.csv", visits().rename(columns={"id": name}).to_dict("list")))
    user.choose("Response (Y)", "y")
    user.add("x")


def test_a_repeated_id_is_asked_about_and_the_answer_can_be_changed(user, write_csv):
    opened(user, write_csv, "id")
    assert "repeated measures of one subject?" in " ".join(user.read("summary").split())
    user.click("Yes, one subject")
    user.wait()
    assert user.results.analysis.fit.cluster_count == 24
    user.click("More options (clustered)")
    user.choose("Cluster by", "Independent rows")
    assert "although id repeats" in " ".join(user.read("summary").split())


def test_the_finding_has_a_button_that_clusters(user, write_csv):
    opened(user, write_csv, "family")
    assert "resemble each other" in user.read("summary")
    user.click("Cluster by family")
    assert "cluster-robust, by family" in " ".join(user.read("summary").split())
