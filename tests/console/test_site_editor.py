from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from console.app import application
from console.views.site_editor.editor import SiteEditor
from console.views.typed_numbers import read_number, read_numbers, show_number
from engine.site import load_site
from engine.site.keys import Kind, key_at
from engine.site.reader import read_site_text

TEXT = read_site_text(None)
LIMIT = ("gap", "limit_m")
TIGHTER = TEXT.replace("limit_m = 3.0", "limit_m = 2.8")


@pytest.fixture
def desk(qtbot, tmp_path, monkeypatch):
    """The editor on a copy of the reference site, and a user's hands."""
    application()
    path = tmp_path / "site.toml"
    path.write_bytes(TEXT.encode())
    desk = SimpleNamespace(path=path, applied=[], reply="", picked=None)
    desk.editor = editor = SiteEditor(lambda *saved: desk.applied.append(saved) or desk.reply)
    monkeypatch.setattr(
        "console.views.site_editor.editor.ask_file", lambda *asked: desk.picked and asked[3](desk.picked)
    )
    qtbot.addWidget(editor)
    editor.open(TEXT, path)
    assert editor.bench is None
    editor.resize(1340, 560)
    editor.show()

    def field(key):
        if key not in editor.bench.form.inputs:
            editor.bench.go_to(key)
        return editor.bench.form.inputs[key]

    def type_in(key, *texts):
        for box, text in zip(field(key).boxes, texts, strict=True):
            box.selectAll()
            qtbot.keyClick(box, Qt.Key.Key_Delete)
            qtbot.keyClicks(box, text)

    def choose(key, text):
        box = field(key).box
        assert box.findText(text) >= 0
        box.activated.emit(box.findText(text))

    def press(text):
        next(button for button in editor.bench.form.findChildren(QPushButton) if button.text() == text).click()

    def notes():
        labels = editor.bench.form.findChildren(QLabel)
        return [label.text()[2:] for label in labels if label.text().startswith("▲") and not label.isHidden()]

    vars(desk).update(field=field, type=type_in, choose=choose, press=press, notes=notes)
    return desk


def test_a_typed_value_is_saved_with_the_comments_and_applied(desk):
    desk.reply = "It takes effect at the next start."
    assert not desk.editor.save.isEnabled()
    desk.type(LIMIT, "2,8")
    assert desk.editor.has_unsaved_changes
    desk.editor.save.click()
    assert desk.path.read_text("utf-8") == TIGHTER and desk.applied == [(TIGHTER, desk.path)]
    assert not desk.editor.has_unsaved_changes
    assert desk.editor.message.text() == "Saved. It takes effect at the next start."


def test_a_fault_is_shown_by_its_field_and_stops_the_save(desk):
    desk.type(LIMIT, "5")
    assert desk.notes() == ["“Limit” must be less than “At rest”"]
    desk.type(LIMIT, "")
    assert desk.notes() == ["Needed"]
    desk.type(LIMIT, "x")
    desk.editor.bench.go_to(("alarms",))
    assert desk.notes() == [] and desk.editor.faults.isVisible()
    desk.editor.save.click()
    assert desk.editor.bench.form.page == ("gap",) and desk.field(LIMIT).boxes[0].text() == "x"
    assert desk.notes()[0].startswith("Type a number")
    assert not desk.applied and desk.path.read_text("utf-8") == TEXT
    desk.editor.undo.click()
    assert not desk.editor.has_unsaved_changes and desk.field(LIMIT).boxes[0].text() == "3"


def test_every_key_has_a_field_that_fits_and_looking_changes_nothing(desk):
    desk.field(("outputs", "modbus")).box.click()
    desk.field(("outputs", "opcua")).box.click()
    desk.editor.bench.go_to(("motion_limits",))
    desk.press("Add a motion limit")
    bench, found = desk.editor.bench, set()
    for page in list(bench.sections.titles):
        bench.go_to(page)
        assert bench.form.minimumSizeHint().width() <= 645, page
        found |= {tuple(part for part in path if isinstance(part, str)) for path in bench.form.inputs}

    def leaves(path):
        keys = key_at(path).keys
        return [leaf for key in keys for leaf in leaves((*path, key.name))] if keys else [path]

    assert {path for path in leaves(()) if path not in found and path[0] != "feeds"} == {("advice",)}
    assert ("advice", "gap_breach") in found
    assert not [path for path in leaves(("feeds",)) if key_at(path).kind is Kind.OTHER]
    assert desk.editor.minimumSizeHint().width() <= 1340
    for _ in range(3):
        desk.editor.undo.click()
    assert not desk.editor.has_unsaved_changes


def test_a_feed_asks_only_for_what_its_transport_and_format_need(desk):
    desk.editor.bench.go_to(("feeds",))
    desk.press("Add a feed")
    feed = desk.editor.bench.form.page
    desk.choose((*feed, "transport"), "UDP")
    assert desk.notes() == ["Port is missing: a udp feed needs one"]
    desk.type((*feed, "port"), "99")
    desk.field((*feed, "sentences")).boxes["GGA"].click()
    desk.choose((*feed, "transport"), "Serial")
    desk.choose((*feed, "format"), "TSS1")
    assert not {(*feed, "port"), (*feed, "sentences")} & set(desk.editor.bench.form.inputs)
    desk.type((*feed, "device"), "COM3")
    desk.choose((*feed, "vessel"), "FLNG")
    desk.choose((*feed, "sensor"), "main")
    desk.editor.save.click()
    saved = load_site(desk.path).feeds[-1]
    assert (saved.name, saved.device, saved.port, saved.format, saved.sensor) == (
        "New feed", "COM3", None, "tss1", "main",
    )  # fmt: skip


def test_carriers_and_lines_are_added_copied_and_removed(desk):
    desk.editor.bench.go_to(("carriers",))
    desk.press("Add a carrier")
    assert "Needed" in desk.notes() and desk.editor.bench.sections.titles["carriers", 1, "sensors", 0] == "main"
    desk.press("Remove")
    assert not desk.editor.has_unsaved_changes
    desk.press("Duplicate")
    desk.type(("carriers", 1, "name"), "<b>Q&Max")
    assert desk.editor.bench.form.heading.text() == "<b>Q&Max"
    desk.editor.bench.go_to(("carriers", 1, "hawsers"))
    desk.press("Remove")
    desk.press("Add a line")
    assert desk.notes() == ["On the FLNG: Needed"]
    for name in ("flng_x_m", "carrier_x_m"):
        desk.type(("carriers", 1, "hawsers", "lines", 5, name), "9")
    desk.type(("carriers", 1, "hawsers", "breaking_load_kn"), "")
    desk.editor.save.click()
    first, second = load_site(desk.path).carriers
    assert first == load_site().carrier and second.name == "<b>Q&Max" and second.hawsers.breaking_load_kn is None
    assert [line.flng_x_m for line in second.hawsers.lines] == [135, 30, -30, -135, -165, 9]


def test_the_drawing_follows_the_edits_and_picks_out_the_part(desk):
    drawing = desk.editor.bench.drawing

    def picked(view):
        return {shape.look: shape.points[0] for shape in view.picked}

    desk.type(("carriers", 0, "sensors", 0, "at_m"), "7", "2", "3")
    desk.editor.bench.go_to(("feeds", 1))
    assert picked(drawing.plan) == pytest.approx({"sensor": 7 + 67.5j, "antenna": -110 + 45.5j})
    assert picked(drawing.section)["sensor"] == pytest.approx(-67.5 + 7.36j)
    before = drawing.grab().toImage()
    desk.choose(("carriers", 0, "side"), "Starboard")
    desk.editor.bench.go_to(("feeds", 1))
    assert picked(drawing.plan)["sensor"] == pytest.approx(7 - 63.5j)
    assert drawing.grab().toImage() != before


def test_during_a_watch_it_is_locked_and_shows_the_changes_first(desk):
    editor, question = desk.editor, desk.editor.bench.question
    editor.set_watching(True)
    desk.type(LIMIT, "2.8")
    desk.field(("outputs", "modbus")).box.click()
    editor.bench.go_to(("feeds", 0))
    desk.press("Remove")
    editor.lock.click()
    question.no.click()
    assert not (editor.has_unsaved_changes or editor.open_other.isEnabled() or editor.save_as.isEnabled())
    editor.lock.click()
    question.yes.click()
    desk.type(LIMIT, "2.8")
    editor.save.click()
    assert question.isVisible() and question.lines.toPlainText() == "gap.limit_m: 3.0 → 2.8" and not desk.applied
    question.yes.click()
    assert desk.applied == [(TIGHTER, desk.path)] and desk.field(LIMIT).boxes[0].isReadOnly()


def test_left_alone_it_locks_again_and_keeps_the_edits(desk, qtbot):
    editor, question = desk.editor, desk.editor.bench.question
    editor.set_watching(True)
    editor.lock.click()
    question.yes.click()
    desk.type(LIMIT, "2.8")
    editor.save.click()
    assert editor.idle.isActive()
    editor.idle.setInterval(1)
    qtbot.waitUntil(desk.field(LIMIT).boxes[0].isReadOnly, timeout=30_000)
    question.yes.click()
    assert editor.has_unsaved_changes and not (desk.applied or editor.save.isEnabled() or question.isVisible())


def test_a_change_on_disk_is_kept_beside_the_saved_file(desk):
    theirs = (TEXT + "# Theirs\n").replace("\n", "\r\n").encode()
    desk.type(LIMIT, "2.8")
    desk.path.write_bytes(theirs)
    desk.editor.save.click()
    assert desk.path.read_bytes() == theirs and not desk.applied
    desk.editor.bench.question.yes.click()
    assert desk.path.with_name("site.other-1.toml").read_bytes() == theirs
    assert desk.path.read_bytes() == TIGHTER.replace("\n", "\r\n").encode()


def test_the_reference_site_is_saved_under_a_new_name_and_a_failure_loses_nothing(desk, tmp_path):
    desk.editor.open(TEXT, None)
    desk.type(LIMIT, "2.8")
    for desk.picked in (None, tmp_path / "nowhere" / "mine.toml"):
        desk.editor.save.click()
        assert desk.editor.has_unsaved_changes and not desk.applied
    assert desk.editor.message.text().startswith("Not saved: ")
    desk.picked = tmp_path / "mine.toml"
    desk.editor.save.click()
    assert desk.applied == [(TIGHTER, desk.picked)] and desk.picked.read_text("utf-8") == TIGHTER


def test_opening_asks_before_losing_edits_and_refuses_a_bad_file(desk, tmp_path):
    desk.picked = tmp_path / "other.toml"
    for text, limit in ((TIGHTER + "[", "2"), (TIGHTER, "2.8")):
        desk.type(LIMIT, "2")
        desk.picked.write_text(text, "utf-8")
        desk.editor.open_other.click()
        desk.editor.bench.question.yes.click()
        assert desk.field(LIMIT).boxes[0].text() == limit
        assert ("not valid TOML" in desk.editor.message.text()) == (limit == "2")
    assert desk.editor.state.text() == "Not in use until saved"
    desk.editor.save.click()
    assert desk.applied == [(TIGHTER, desk.picked)]


def test_numbers_are_read_as_typed_and_never_guessed():
    assert [read_number(text, False) for text in (" 2,8", "−.5", "0,125", "1.400", "1e3")] == [
        2.8,
        -0.5,
        0.125,
        1.4,
        1e3,
    ]
    for text in ("1,400", "1.400,5", "1 400", "nan", "inf", "1_0", "-", "3 m"):
        assert read_number(text, False) == text
    assert read_numbers("-75, -25;2,5 7,-8", False) == [-75, -25, 2.5, 7, -8]
    assert read_numbers("10,20,30", False) == ["10,20,30"]
    assert read_numbers("1,2 2.5", True) == [1, 2, "2.5"]


@given(st.floats(-1e9, 1e9).filter(lambda number: number == 0 or abs(number) > 1e-99), st.text())
def test_a_shown_number_reads_back_and_no_text_raises(number, text):
    assert read_number(show_number(number), False) == number
    assert all(isinstance(value, float | str) for value in read_numbers(text, False))
