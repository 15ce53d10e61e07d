"""The rules that the database keeps, without a web server."""

import io
import json
import random
import re
import threading
import time
import zipfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from flask import Flask

from gdakit.authoring.questions import Question
from gdakit.desk.blueprint import desk_blueprint
from gdakit.desk.desk import Desk
from gdakit.grading.record import Record, WrittenAnswer, write_record
from gdakit.lms.lti import grade_service, uploads
from gdakit.lms.lti.attempts import attempt_by_id, set_discounted, store_record
from gdakit.lms.lti.claims import SCORE_SCOPE, Claims, GradeService, Place, SchoolRecord
from gdakit.lms.lti.classes import Classes
from gdakit.lms.lti.download import UNDECIDED, write_submissions
from gdakit.lms.lti.grading import MAX_TRIES, Grading
from gdakit.lms.lti.links import former_links, launched_link, link_by_id
from gdakit.lms.lti.lms_http import LmsError
from gdakit.lms.lti.losses import losses
from gdakit.lms.lti.manifest import MANIFEST, tool_downloads
from gdakit.lms.lti.parameters import read_parameters
from gdakit.lms.lti.passback import Passback
from gdakit.lms.lti.platforms import Platform, register
from gdakit.lms.lti.students import student_by_id
from gdakit.lms.lti.uploads import TooFast, accept_upload
from gdakit.lms.lti.visits import begin_visit, find_visit
from gdakit.marking.entries import Mark
from tests import notebooks
from tests.gdakit.lms.lti.gradebooks import DAY, Canvas, iso
from tests.gdakit.lms.lti.serving import command, eventually, words


@pytest.fixture
def launch(folder):
    register(folder.database, Platform("lms", "client", *["https://lms.example"] * 3), ["campus"])
    folder.database.rows("PRAGMA synchronous = OFF")

    def visit(sub="mara", assignment="fisher", **person):
        claims = Claims(
            **{"sub": sub, "nonce": "", "exp": 0, "iat": 0, "deployment": "campus", **person},
            message_type="LtiResourceLinkRequest",
            roles=["Learner"],
            resource_link=Place("week-1"),
            grades=GradeService([SCORE_SCOPE], "https://lms.example/column"),
        )
        parameters = read_parameters(claims)
        link, _ = launched_link(folder.database, 1, claims, parameters, assignment)
        return begin_visit(folder.database, 1, link, claims, parameters)

    return visit


@pytest.fixture
def canvas(monkeypatch):
    """Takes the network's place. `fault` may fail a request before or after it is recorded."""
    book = Canvas(percent_a_day=10)
    book.fault = lambda: None

    def request_json(method, url, content=None, **options):
        if content is None:
            return {"access_token": "token", "expires_in": 3600}
        book.fault()
        assert book.take(json.loads(content)) is None
        return book.fault()

    monkeypatch.setattr(grade_service, "request_json", request_json)
    return book


@pytest.fixture
def classes(folder):
    return Classes(folder, {"fisher": [], "gda": [Question("why", 10, "Why?")]})


@pytest.fixture
def send(folder, classes):
    """Until nothing more is owed, and without waiting for the time of a retry."""
    passback = Passback(folder, classes)

    def until_done(visit, tries=100):
        while tries and passback.send(visit.link, visit.student) is not None:
            tries -= 1

    return until_done


def graded(folder, student, score, uploaded=0, answer=None):
    suite = f"{score} {uploaded} {answer}"
    number, _ = accept_upload(folder.database, student, "a.py", b"", suite)
    folder.database.write("UPDATE attempts SET uploaded = ? WHERE id = ?", uploaded, number)
    written = [WrittenAnswer("why", "written" if answer else "blank", answer or "blank")]
    record = Record(student="", assignment="", score=score, max_score=100, written=written)
    store_record(folder.database, number, record)
    return number


@pytest.mark.parametrize("rule", ["deducted", "lms", "ignored"])
def test_through_any_failures_canvas_ends_on_the_right_grade_and_uploads_never_lower_it(
    folder, launch, canvas, send, rule
):
    generator = random.Random(0)

    def sometimes_fail():
        if generator.random() < 0.3:
            raise LmsError("The LMS could not be reached.")

    def earned(attempts):
        """By the rules as the manual states them, from (days late, score)."""
        first = min((days for days, _ in attempts), default=0)
        most_days = {"deducted": 99, "lms": first, "ignored": 0}[rule]
        return max(
            (max(0, s - 10 * days) for days, s in attempts if days <= most_days), default=None
        )

    canvas.fault, canvas.due = sometimes_fail, int(time.time()) - 10 * DAY
    for name in map(str, range(20)):
        visit, attempts = launch(name, custom={"due": iso(canvas.due)}), {}
        folder.database.write("UPDATE links SET late_kind = ?, late_percent = 10", rule)
        for days in sorted(generator.choices(range(4), k=5)):
            before, score = earned(attempts.values()) or 0, generator.randrange(101)
            uploaded = canvas.due + days * DAY - 100 + len(attempts)
            attempts[graded(folder, visit.student, score, uploaded)] = days, score
            send(visit, tries=generator.choice([0, 1, 100]))
            assert (earned(attempts.values()) or 0) >= before
        while True:
            send(visit)
            assert canvas.grade(name) == earned(attempts.values())
            if not attempts:
                break
            set_discounted(folder.database, number := generator.choice(list(attempts)), True)
            del attempts[number]


def test_a_grade_stands_until_a_newer_attempt_is_marked_and_earns_more(
    folder, launch, canvas, classes, send
):
    mara = launch(assignment="gda")
    class_ = classes.of(link_by_id(folder.database, mara.link))
    desk = Desk(class_)

    def after(score=None, answer=None, mark=None):
        if score is None:
            class_.store.save([Mark(by="Ida", question="why", answer=answer, extra=mark / 10)])
        else:
            graded(folder, mara.student, score, answer=answer)
        send(mara)
        desk.refresh()
        return canvas.grade("mara"), desk.piles["why"].following("", "unmarked")

    assert after(80, "first") == (None, "first")
    assert after(answer="first", mark=9) == (89, None)
    assert after(85) == (89, None)
    assert after(84, "second") == (89, "second")
    assert after(answer="second", mark=1) == (89, None)
    assert class_.record("student-1").score == 80
    assert after(90, "first") == (99, None)
    assert canvas.submissions["mara"].attempts == 1


def test_marking_what_the_desk_offers_ends_on_the_best_of_all_attempts(folder, launch):
    questions = [Question("why", 10, "Why?"), Question("how", 5, "How?")]
    generator, best, offered = random.Random(0), {}, set()
    worth = defaultdict(lambda: generator.randrange(6) / 5)
    for name in map(str, range(30)):
        visit = launch(name)
        for attempt in range(4):
            score = generator.randrange(80, 95)
            texts = {q: f"{name} {q.id} {generator.randrange(3)}" for q in questions}
            written = [WrittenAnswer(q.id, "written", text) for q, text in texts.items()]
            record = Record(student="", assignment="", score=score, max_score=100, written=written)
            store_record(folder.database, graded(folder, visit.student, score, attempt), record)
            total = score + sum(q.points * worth[text] for q, text in texts.items())
            best[visit.student] = max(total, best.get(visit.student, 0))
    class_ = Classes(folder, {"fisher": questions}).of(link_by_id(folder.database, visit.link))
    desk = Desk(class_)
    while found := [(q, d) for q, p in desk.piles.items() if (d := p.following("", "unmarked"))]:
        question, text = found[0]
        desk.save(Mark(by="Ida", question=question, answer=text, extra=worth[text]))
        desk.refresh()
        offered.add(text)
        assert text in desk.piles[question].authors, "it vanished under the marker's hands"
    assert {grade.student.id: grade.best.total.score for grade in class_.grades()} == best
    assert len(offered) < len(worth)


@pytest.mark.parametrize(
    ("score", "answer", "is_undecided"),
    [(84, "second", True), (95, "second", False), (84, "first", False)],
)
def test_a_download_gives_no_score_while_marks_could_make_another_attempt_count(
    folder, launch, classes, score, answer, is_undecided
):
    mara = launch(assignment="gda")
    graded(folder, mara.student, 80, 1, "first")
    graded(folder, mara.student, score, 2, answer)
    class_ = classes.of(link_by_id(folder.database, mara.link))

    def is_held_back():
        write_submissions(folder.database, class_, "1", file := io.BytesIO())
        return UNDECIDED.encode() in zipfile.ZipFile(file).read(MANIFEST)

    assert is_held_back() == is_undecided
    class_.store.save([Mark(by="Ida", question="why", answer="second", extra=0.1)])
    assert is_held_back() == is_undecided
    class_.store.save([Mark(by="Ida", question="why", answer="first", extra=0.9)])
    assert not is_held_back()


class WatchedLock:
    """Tells when a thread has to wait for it, and ends a deadlock with an error."""

    def __init__(self):
        self._lock, self.is_awaited = threading.RLock(), threading.Event()

    def __enter__(self):
        if not self._lock.acquire(blocking=False):
            self.is_awaited.set()
            assert self._lock.acquire(timeout=20), "the threads were waiting for each other"

    def __exit__(self, *_):
        self._lock.release()


@pytest.mark.parametrize(
    "read",
    [
        lambda folder, class_: write_submissions(folder.database, class_, "1", io.BytesIO()),
        lambda folder, class_: Desk(class_),
    ],
    ids=["download", "desk"],
)
def test_a_score_that_waits_for_the_marks_does_not_block_whoever_holds_them(
    folder, launch, canvas, classes, send, read
):
    mara = launch()
    graded(folder, mara.student, 80)
    class_ = classes.of(link_by_id(folder.database, mara.link))
    class_.lock = WatchedLock()
    with ThreadPoolExecutor() as background, class_.lock:
        sending = background.submit(send, mara)
        assert class_.lock.is_awaited.wait(20)
        read(folder, class_)
    sending.result()
    assert canvas.grade("mara") == 80


@pytest.mark.parametrize(
    ("rule", "loss"),
    [
        ("ignored", "Does not count"),
        ("deducted", "Loses 10% for lateness"),
        ("lms", "Loses Canvas's penalty for 1 day late"),
    ],
)
def test_a_rule_that_harms_unmarked_work_is_a_loss_to_ask_about(
    folder, launch, classes, rule, loss
):
    mara = launch(assignment="gda")
    graded(folder, mara.student, 80, 2 * DAY, "because")
    link = link_by_id(folder.database, mara.link)
    grade = classes.of(link).grade(mara.student)
    for due, expected in ((DAY, [loss]), (3 * DAY, [])):
        changed = replace(link, due=due, late_kind=rule, late_percent=10)
        after = classes.of(link).grade_of(changed, grade.student)
        assert [each.after for each in losses([grade], [after])] == expected


def test_the_desk_says_which_attempt_counts_and_which_awaits_marking(folder, launch, classes):
    mara = launch(assignment="gda")
    graded(folder, mara.student, 80, 1, "first")
    graded(folder, mara.student, 84, 2, "second")
    desk = Desk(classes.of(link_by_id(folder.database, mara.link)))
    app = Flask(__name__)
    app.register_blueprint(desk_blueprint(lambda: (desk, "Ida")))

    (key,) = desk.students

    def page(address=f"students/{key}"):
        return words(app.test_client().get(address))

    assert re.search(r"84 / 100, [^(]*\(this one awaits marking\)", page())
    desk.save(Mark(by="Ida", question="why", answer="second", extra=0.1))
    assert re.search(r"84 / 100, [^(]*\(this one counts so far\) 80 / 100, [^(]*\(awaits", page())
    assert "85 another attempt unmarked" in page("students")
    assert "This one counts if it earns more" in page("questions/why")
    desk.save(Mark(by="Ida", question="why", answer="first", extra=0.9))
    assert re.search(r"89 / 110.* 80 / 100, [^(]*\(this one counts\) 84 / 100", page())


@pytest.mark.parametrize("is_from_0_1", [False, True])
def test_new_points_reach_a_link_only_once_they_are_taken(folder, launch, canvas, is_from_0_1):
    mara, zoe = launch("mara"), launch("zoe")
    folder.database.write("UPDATE links SET began_without_marks = ?", is_from_0_1)
    graded(folder, mara.student, 90)
    graded(folder, zoe.student, 60)
    graded(folder, zoe.student, 90, answer="because")

    def restart(points):
        classes = Classes(folder, {"fisher": [Question("why", points, "Why?")]})
        return classes.of(link_by_id(folder.database, mara.link)), Passback(folder, classes)

    def gradebook():
        for visit in (mara, zoe):
            passback.send(visit.link, visit.student)
        return [(own.entered, own.possible) for own in canvas.submissions.values()]

    for points in (15 if is_from_0_1 else 0, 15):
        class_, passback = restart(points)
        assert gradebook() == [(90, 100), (90, 100)]
    class_.take_course_questions()
    # Zoe's only complete total is now 60, which must not replace her 90 while she waits.
    assert gradebook() == [(90, 115), (90, 100)]
    class_, passback = restart(0)
    class_.store.save([Mark(by="Ida", question="why", answer="because", extra=1)])
    assert gradebook() == [(90, 115), (105, 115)]


def test_a_link_that_is_given_another_assignment_stops_sending_the_old_scores(
    folder, launch, canvas, send
):
    old = launch(assignment="fisher")
    graded(folder, old.student, 70)
    folder.database.write("UPDATE links SET due = 1")
    new = launch(assignment="gda")
    send(old)
    assert not canvas.submissions and not student_by_id(folder.database, new.student).attempts
    assert find_visit(folder.database, old.id, old.person) is None
    assert [link.assignment for link in former_links(folder.database, new.link)] == ["fisher"]
    assert link_by_id(folder.database, new.link).due == 1
    send(launch(assignment="fisher"))
    assert canvas.grade("mara") == 70


@pytest.mark.parametrize(
    "known_by",
    [
        {"email": "MQuill@example.edu"},
        {"custom": {"login": "mquill"}},
        {"custom": {"login": "$User.username"}, "lis": SchoolRecord("0041")},
    ],
)
def test_any_id_that_the_lms_sends_leads_to_the_students_row(folder, launch, tmp_path, known_by):
    # The launch's subject is also another student's number.
    student = student_by_id(folder.database, launch("7", **known_by).student)
    record = Record(student=student.label, assignment="fisher", score=90, max_score=100)
    write_record(tmp_path / "out", replace(record, identity=student.identity))
    (tmp_path / "book.csv").write_text(
        "OrgDefinedId,Username,Email,fisher Points Grade <Numeric MaxPoints:100>,"
        "End-of-Line Indicator\n#7,#zoe,zoe@example.edu,,#\n#0041,#mquill,mquill@example.edu,,#\n"
    )
    options = ["--gradebook", tmp_path / "book.csv", "--out", tmp_path / "upload.csv"]
    command("export", tmp_path / "out", *options)
    (row,) = (tmp_path / "upload.csv").read_text().splitlines()[1:]
    assert "mquill" in row and ",90," in row


def grading_with(folder, grade):
    worker = SimpleNamespace(make_ready=dict, grade=grade)
    passback = SimpleNamespace(request=lambda link, student: None)
    return Grading(folder, [notebooks.assignment("fisher")], [worker], passback)


def test_a_students_second_upload_waits_behind_everybodys_first(folder, launch):
    graded_files, resumed = [], []

    def grade(assignment, student, file_name, content, known):
        graded_files.append(eventually(lambda: resumed) and content)
        return Record(student=student, assignment=assignment, score=None, max_score=100)

    for sub, content in (("mara", b"first"), ("zoe", b"only"), ("zoe", b"more"), ("kit", b"last")):
        accept_upload(folder.database, launch(sub).student, "a.py", content, "suite")
    resumed.append(grading_with(folder, grade).resume())
    eventually(lambda: len(graded_files) == 4)
    assert graded_files == [b"first", b"only", b"last", b"more"]


def test_an_upload_that_always_kills_its_worker_ends_without_a_score(folder, launch):
    def die(*upload):
        raise EOFError

    grading, student = grading_with(folder, die), launch().student
    number, _ = accept_upload(folder.database, student, "a.py", b"x", "suite")
    assert [grading.grade_next(student) for _ in range(MAX_TRIES + 1)] == [*range(MAX_TRIES), None]
    attempt = attempt_by_id(folder.database, number)
    assert (attempt.tries, attempt.is_used) == (MAX_TRIES, False)
    assert "grader failed" in attempt.reason


@pytest.mark.parametrize(("limit", "value"), [("UPLOADS_PER_DAY", 3), ("BYTES_PER_DAY", 30)])
def test_a_daily_limit_lifts_a_day_after_the_oldest_upload(
    folder, launch, monkeypatch, limit, value
):
    monkeypatch.setattr(uploads, limit, value)
    student = launch().student
    for letter in (b"a", b"b", b"c"):
        accept_upload(folder.database, student, "a.py", letter * 10, "suite")
    folder.database.write("UPDATE attempts SET uploaded = uploaded - 23 * 3600")
    with pytest.raises(TooFast, match=r"a day.* 60 minutes"):
        accept_upload(folder.database, student, "a.py", b"d", "suite")
    folder.database.write("UPDATE attempts SET uploaded = uploaded - 3600 WHERE id = 1")
    assert accept_upload(folder.database, student, "a.py", b"d", "suite") == (4, True)


def test_no_name_makes_a_hand_in_go_missing_from_the_download(folder, launch, classes, tmp_path):
    generator = random.Random(0)
    pieces = ["..", "/", "\\", "_", "_41_", "anon_k7", "_assignsubmission_file", "gdalab", "é"]
    pieces += ["_attempt_2027-02-03-21-14-09", "1-2 - a - 2027", "venv", "\0", *'. Aa李"<']

    def text():
        return "".join(generator.choices(pieces, k=generator.randrange(4)))

    for number in range(1, 61):
        visit = launch(str(number), name=text(), email=f"{text()}@example.edu")
        accept_upload(folder.database, visit.student, f"{text()}x.py", b"%d" % number, "suite")
        if number in (1, 2, 60):
            path = tmp_path / f"{number}.zip"
            class_ = classes.of(link_by_id(folder.database, visit.link))
            with path.open("wb") as file:
                write_submissions(folder.database, class_, "7", file, every_attempt=True)
            found, _ = tool_downloads([path])[0].read("fisher", "7")
            assert sorted(int(s.candidates[0].read()) for s in found) == [*range(1, number + 1)]
