import pypdf

from regdesk.project.storage.file import load
from tests.gui.user import wait_until
from tests.projects import example_path


def tabs(user):
    return list(user.workspace.tabs.bar.titles.values())


def test_a_two_valued_response_is_logistic_until_the_user_says_otherwise(user):
    user.open(example_path("birthwt"))
    user.choose("Response (Y)", "low")
    user.add("smoke")
    assert "2.022" in user.read("summary")  # (30/44)/(29/86)
    assert user.find("Event").currentText() == "1"
    assert "ANOVA" not in tabs(user)
    user.choose("Event", "0")
    assert "0.495" in user.read("summary")
    user.read("roc")
    user.enter("Cut-off", "0.7")
    assert "86 of the 130" in user.read("roc")
    user.choose("Kind of outcome", "Continuous (linear)")
    assert "linear regression" in user.read("summary")
    assert "ANOVA" in tabs(user)


def test_a_time_beside_a_status_is_asked_about_for_every_model(user, tmp_path):
    user.open(example_path("veteran"))
    user.choose("Response (Y)", "time")
    user.add("trt", "status")
    user.pick("Edit", "Models", "Add a model")
    user.add("karno")
    assert "censored" in user.read("summary")
    user.click("Cox, with “status” as the status")
    assert "1.018" in user.read("models")  # coxph(Surv(time, status) ~ trt) in R
    assert user.predictors == ["trt", "karno"]
    user.read("survival")
    user.choose("Curves by", "celltype")
    user.enter("Times", "90，180")
    assert "25.404" in user.read("survival")  # survdiff in R
    assert user.project.models[1].queries.times == (90, 180)
    user.enter("Times", "1,095")
    assert "Type times" in user.problem()
    user.pick("File", "Export PDF…")
    user.give_path(tmp_path / "a.pdf")
    user.wait()
    assert "Cox regression of time" in pypdf.PdfReader(tmp_path / "a.pdf").pages[0].extract_text()


def test_a_count_is_asked_about_and_takes_its_person_time(user):
    user.open(example_path("birthwt"))
    user.choose("Response (Y)", "ftv")
    user.add("age", "race", "lwt")
    assert "looks like a count" in user.read("summary")
    user.click("Count model")
    user.choose("Person-time", "lwt")
    assert user.predictors == ["age", "race"]
    assert "2.221" in user.read("summary")  # θ of glm.nb in R
    user.choose("Kind of outcome", "Count (Poisson only)")
    assert "The counts are overdispersed" in user.read("summary")
    user.click("Use negative binomial regression")
    assert "2.221" in user.read("summary")


def test_a_common_event_is_offered_risk_ratios_and_stays_the_event(user):
    user.open(example_path("birthwt"))
    user.choose("Response (Y)", "low")
    user.add("smoke")
    user.choose("Event", "0")
    user.read("summary")
    user.click("Give risk ratios")
    assert "0.795" in user.read("summary")  # (44/74)/(86/115)
    user.choose("Kind of outcome", "Yes/no (logistic)")
    assert "0.495" in user.read("summary")


def test_times_still_being_typed_are_saved(user, tmp_path):
    user.open_example("Lung cancer survival")
    user.pick("File", "Save")
    user.give_path(path := tmp_path / "a.regdesk")
    user.read("survival")
    user.window.activateWindow()
    field = user.fill("Times", "90, 180")
    field.setFocus()
    wait_until(field.hasFocus)
    user.pick("File", "Save")
    user.wait()
    assert load(path).models[0].queries.times == (90, 180)


def test_a_setting_of_the_linear_model_is_refused_beside_its_control(user):
    user.open_example("Birth weight")
    user.click("More options")
    user.click("Robust standard errors (HC3)")
    user.choose("Response (Y)", "low")
    assert "no HC3" in user.problem()
    user.click("Robust standard errors (HC3)")
    assert "logistic regression" in user.read("summary")
