import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from console.app import application
from console.views.importing.dialog import FOR_FOLDER, NOT_SAVED, ImportDialog
from engine.samples import DOFS, PAIR
from engine.sources import open_record


class User:
    def __init__(self, qtbot, site, path):
        application()
        self.qtbot, self.parent, self.opened = qtbot, QWidget(), []
        qtbot.addWidget(self.parent)
        self.dialog = ImportDialog(self.parent, path, site, self.opened.append)
        self.dialog.show()
        self.wait()

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.dialog.is_busy, timeout=60_000)
        return self.dialog.status.text()

    def set(self, name, text=""):
        kinds = QComboBox, QLineEdit, QCheckBox
        [field] = [each for kind in kinds for each in self.dialog.findChildren(kind) if each.accessibleName() == name]
        if isinstance(field, QComboBox):
            field.setCurrentText(text)
            assert field.currentText() == text
            field.activated.emit(field.currentIndex())
        elif isinstance(field, QLineEdit):
            field.setText(text)
        else:
            field.click()
        return self.wait()


def save_model_test(path, samples, channels, names):
    """At 1:64, in centimetres that it does not state."""
    values = samples.select(channels).values * np.tile([100 / 64] * 3 + [1] * 3, len(channels) // 6)
    pd.DataFrame(values, pd.Index(samples.time / 8, name="Time"), names).to_csv(path)
    return path


NAMES = ["Surge", "Sway", "Heave", "Roll (deg)", "Pitch (deg)", "Yaw (deg)"]


def test_two_files_are_settled_and_saved_for_their_folder(qtbot, site, swell, tmp_path):
    samples = swell(30)
    for name in ("12_a", "12_b", "13_a", "13_b"):
        save_model_test(tmp_path / f"{name}.csv", samples, PAIR[:6] if "a" in name else PAIR[6:], NAMES)
    user = User(qtbot, site, tmp_path / "12_a.csv")
    dialog = user.dialog
    assert not dialog.isModal()
    assert user.wait() == "Surge states no unit; give the unit of lengths."
    assert not dialog.yes.isEnabled()
    user.set("Unit of length", "cm")
    dialog.settings.second.choose(tmp_path / "12_b.csv")
    assert user.wait() == "There is no gap until you settle the site, the scale, the axes."
    assert (dialog.preview.gap, dialog.yes.text()) == (None, "Open with no gap")
    assert user.set("Scale", "sixty").startswith("Scale: should be a valid number")
    assert not dialog.yes.isEnabled()
    user.set("Scale", "64")
    user.set("Site")
    assert user.set("Axes", "x forward, y port, z up").startswith("Ready")
    gap = dialog.preview.gap.mean()
    user.set("Carrier sway at rest", "1")
    assert dialog.preview.gap.mean() == pytest.approx(gap - 0.64, abs=1e-3)
    user.set("Carrier sway at rest", "")
    user.set("Flip FLNG roll")

    dialog.saving.setCurrentText(FOR_FOLDER)
    dialog.yes.click()
    assert user.opened[0].second_file == tmp_path / "12_b.csv"
    (tmp_path / "12_b.csv").unlink()
    other = open_record(tmp_path / "13_a.csv")
    assert other.samples.channels == PAIR
    np.testing.assert_allclose(other.samples.values, samples.values * np.where(np.arange(12) == 3, -1, 1), atol=1e-9)
    assert User(qtbot, site, tmp_path / "13_a.csv").wait().startswith("Ready")


def test_unknown_columns_are_chosen_and_nothing_need_be_saved(qtbot, site, tmp_path):
    path = tmp_path / "odd.csv"
    path.write_text("<b>A</b>;B\n1;10\n2;20\n3;30\n")
    user = User(qtbot, site, path)
    assert "choose the columns" in user.wait()
    assert user.dialog.data.table.item(2, 1).text() == "30"
    user.set("Body heave column", "<b>A</b>")
    assert "give the rate" in user.set("Body heave unit", "mm")
    user.set("Rate", "2")
    user.set("Part's start", "0,5")
    user.dialog.saving.setCurrentText(NOT_SAVED)
    user.dialog.yes.click()
    assert list(tmp_path.iterdir()) == [path]
    samples = open_record(path, choices=user.opened[0]).samples
    assert (samples.channels, samples.values.ravel().tolist()) == (("heave_m",), [0.002, 0.003])


def test_one_body_of_a_pair_is_taken_alone(qtbot, site, swell, save_table, tmp_path):
    user = User(qtbot, site, save_table(swell(5), tmp_path / "pair.csv"))
    assert user.dialog.preview.gap is not None
    user.dialog.channels.vessels.buttons[0].click()
    user.wait()
    assert user.dialog.preview.record.samples.channels == DOFS


def test_an_unreadable_file_and_bad_saved_choices_are_told(qtbot, site, tmp_path):
    (tmp_path / "import.toml").write_text("scael = 1")
    user = User(qtbot, site, tmp_path / "absent.csv")
    assert "Cannot read the file" in user.wait()
    assert "scael: unknown key" in user.dialog.notes.text()
    assert not user.dialog.yes.isEnabled()
