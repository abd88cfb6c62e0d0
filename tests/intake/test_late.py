from datetime import UTC, datetime

import pytest

from autograder.errors import UserError
from autograder.intake.deadline import LateOptions, update_policy
from autograder.intake.times import parse_time
from autograder.records.late import lateness, load_policy
from autograder.records.submission import Status, Submission

DEADLINE = "2026-03-04 23:59 America/New_York"


def handed_in(time, student="ada", **more):
    return Submission(student, submitted_at=time and datetime.fromisoformat(time), **more)


@pytest.fixture
def judge(tmp_path):
    def with_options(submission, *others, rows=None, **options):
        if rows is not None:
            options["extensions"] = tmp_path / "extensions.csv"
            options["extensions"].write_text(rows, encoding="utf-8")
        options = {"deadline": DEADLINE, "late_penalty": "10%/day"} | options
        update_policy(tmp_path, LateOptions(**options), [submission, *others])
        return lateness(load_policy(tmp_path), submission)

    return with_options


@pytest.mark.parametrize(
    ("time", "options", "penalty"),
    [
        ("2026-03-04 23:59:59", {}, None),
        ("2026-03-05 04:59:00+00:00", {}, None),
        ("2026-03-05 05:00:00+00:00", {}, 0.1),
        ("2026-03-05 23:59", {}, 0.1),
        ("2026-03-06 00:00", {}, 0.2),
        ("2026-06-01 00:00", {}, 1),
        ("2026-06-01 00:00", {"late_cap": "50%"}, 0.5),
        ("2026-03-05 00:14", {"late_grace": "15 min"}, 0),
        ("2026-03-05 00:15", {"late_grace": "15min"}, 0.1),
        ("2026-03-05 02:00", {"late_penalty": "2,5% per hour"}, 0.075),
        ("2026-03-09 00:00", {"late_penalty": "25%"}, 0.25),
        # The clocks go forward on 8 March, so this is 23.5 hours late.
        ("2026-03-08 12:30", {"deadline": "2026-03-07 12:00 America/New_York"}, 0.1),
    ],
)
def test_the_penalty(judge, time, options, penalty):
    late = judge(handed_in(time), **options)
    assert (late and late.penalty) == penalty


def test_the_sentence(judge):
    assert judge(handed_in("2026-03-06 01:00")).text == (
        "Handed in 1 day 1 hour 1 minute after the deadline of 2026-03-04 23:59 EST: 20% off."
    )


@pytest.mark.parametrize(
    ("rows", "penalty"),
    [
        ("student,days\nada,1", 0.2),
        ("Name;Extra days;Hours\nQuill, Ada;1,5;12", 0.1),
        ("email,extension\nADA@x.edu,2 days", 0.1),
        ("student,new deadline\nada,7 March 2026", 0),
        ("student,deadline\nada,2026-03-07 16:59 UTC", 0.1),
        ("student,deadline\nada,waived", 0),
        ("student,deadline\nada,2026-03-01", 0.3),
        ("student,days,submitted\nada,,2026-03-05 08:00", 0.1),
        ("student,days\nada,\nbo,", 0.3),
    ],
)
def test_extensions(judge, rows, penalty):
    ada = handed_in("2026-03-07 12:00", name="Ada Quill", ids={"email": "ada@x.edu"})
    assert judge(ada, rows=rows).penalty == penalty


def test_no_time_is_guessed(judge):
    canvas = {"ids": {"canvas": "1"}}
    assert judge(handed_in(None, **canvas)) is None
    assert judge(handed_in(None, problem=Status.NO_FILE)) is None
    for unknown in (handed_in(None), handed_in(None, marked_late=True, **canvas)):
        assert (judge(unknown).penalty, judge(unknown).needs_attention) == (0, True)
    known = judge(unknown, rows="student,submitted\nada,2026-03-05 09:00")
    assert (known.penalty, known.needs_attention) == (0.1, False)


def test_the_policy_outlives_its_options(judge, tmp_path):
    judge(handed_in("2026-03-01 12:00", "bo"), rows="student,days\nada,1")
    ada = handed_in("2026-03-06 12:00")
    update_policy(tmp_path, LateOptions(), [ada])
    assert lateness(load_policy(tmp_path), ada).penalty == 0.1
    update_policy(tmp_path, LateOptions(late_penalty="5%/day"), [ada])
    assert lateness(load_policy(tmp_path), ada).penalty == 0.05
    update_policy(tmp_path, LateOptions(deadline="none"), [ada])
    assert load_policy(tmp_path) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"deadline": None}, "need a deadline"),
        ({"deadline": "2026-03-04 23:59"}, "needs a time zone"),
        ({"deadline": "2026-03-04 23:59 IST"}, "several time zones"),
        ({"deadline": "2026-03-04 23:59 Europe/Lundon"}, "not a time zone"),
        ({"deadline": "03/04/2026 23:59 UTC"}, "4 March 2026 or 3 April 2026"),
        ({"deadline": "March 4 23:59 UTC"}, "not a full date"),
        ({"deadline": "March 2026 UTC"}, "not a full date"),
        ({"late_penalty": "0.1"}, "not a penalty"),
        ({"late_cap": "0.5"}, "not a percentage"),
        ({"late_grace": "15"}, "not a length"),
        ({"rows": "student,deadline\nada,03/04/2026"}, "line 2: .* could be"),
        ({"rows": "student,deadline\nada,2026-03-07 12:00 MSK"}, "line 2"),
        ({"rows": "student,days\nada,-1"}, "line 2"),
        ({"rows": "student,days\n,1"}, "no student"),
        ({"rows": "student,days\nadda,1"}, "not in this class: adda"),
        ({"rows": "student,days\nada,1\nada,2"}, "unclear which row"),
        ({"rows": "student,remark\nada,ill"}, "needs a column"),
    ],
)
def test_what_is_unclear_gets_a_message(judge, tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        judge(handed_in("2026-03-07 12:00"), **options)
    assert load_policy(tmp_path) is None


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2026-03-25 17:30", None),
        ("2026-03-25T17:30:00Z", "UTC"),
        ("2026-03-25T17:30-0500", "-05:00"),
        ("2026/03/25 17:30 UTC+2", "+02:00"),
        ("25.03.2026 17.30 europe/berlin", "Europe/Berlin"),
        ("3/25/2026 5:30 PM", None),
        ("25/03/2026 17:30 +5:30", "+05:30"),
        ("Wednesday, 25 March 2026, 5:30pm GMT", "UTC"),
    ],
)
def test_spellings_of_a_time(text, zone):
    assert parse_time(text) == (datetime(2026, 3, 25, 17, 30), zone)


def test_a_damaged_policy(judge, tmp_path):
    judge(handed_in(str(datetime(2026, 3, 1, tzinfo=UTC))))
    stored = (tmp_path / "late.json").read_text(encoding="utf-8")
    for text in (stored[:-9], "[]", stored.replace("New_York", "Nowhere")):
        (tmp_path / "late.json").write_text(text, encoding="utf-8")
        with pytest.raises(UserError, match="damaged"):
            load_policy(tmp_path)


def test_times_from_a_moodle_worksheet(judge):
    rows = (
        "Identifier,Full name,Last modified (submission)\n"
        'Participant 5,Ada Quill,"Friday, 6 March 2026, 9:07 AM"\nParticipant 6,Bo Lind,-'
    )
    assert judge(handed_in(None, "x", ids={"moodle": "5"}), rows=rows).penalty == 0.2
