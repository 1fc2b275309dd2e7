import shutil
import sqlite3
import time

import numpy as np
import pytest

from engine.alarms.deeds import Action, Deed
from engine.analysis.reports.document import Paragraph, Table
from engine.analysis.reports.order import Order
from engine.analysis.reports.writing import compose
from engine.catalogue import Phase
from engine.errors import InputError
from engine.recorded import Recorded
from engine.samples import GAP
from engine.site.operation import Alignment


def read(bench, path, **more):
    """Its paragraphs, and its tables' rows by their captions' first three words."""
    document, _ = compose(Order(path.with_suffix(".html"), (path,), **more), bench.workers, lambda _: None)
    blocks = [block for section in document.sections for block in section.blocks]
    tables = {" ".join(block.caption.split()[:3]): block.rows for block in blocks if isinstance(block, Table)}
    return " ".join(block.text for block in blocks if isinstance(block, Paragraph)), tables, document


def test_it_tells_the_watch_as_it_went_also_while_it_goes_on(bench, swell, tmp_path):
    def do(*deed, **more):
        bench.visit.note(bench.now_s, Deed(bench.now_s, *deed, **more))

    bench.start(phase=Phase.MOORED).play(swell(10))
    bench.amend(phase=Phase.ARMS_CONNECTED, carrier_draft_m=7.75, alignment=Alignment(across_m=0.02), hawsers_out=(3,))
    bench.play(swell(240, 10.5, lngc_sway_m=([215, 230, 240], [0, -1.9, -1.9])))
    history, path = bench.visit.history, bench.visit.path
    rose_s = next(event.time for event in history.journal.events(np.inf) if getattr(event, "alarm", "") == "gap_breach")
    waited_s = bench.now_s - rose_s
    do(Action.ACKNOWLEDGE)
    do(Action.NOTE, text="<b>Tug alongside</b>")
    do(Action.SHELVE, "hawsers", "Tending line 3", 600)
    deadline = time.monotonic() + 60
    with Recorded(path) as recorded:
        while "Tending" not in str(recorded.events(kind="deed")):
            assert time.monotonic() < deadline
            time.sleep(0.1)
    text, tables, document = read(bench, path)
    gap = history.samples(0, np.inf).column(GAP)
    assert "still being written" in text
    assert f"The least gap was {np.nanmin(gap):.2f} m" in text
    assert document.simulated
    assert [row[-1] for row in tables["Every alarm, and"] if row[1] == "Gap past its limit"] == [
        f"Acknowledged after {waited_s:.0f} s"
    ]
    assert [row[:2] for row in tables["Phases, as the"]] == [("Moored", "08:00:00"), ("Arms connected", "08:00:10")]
    assert tables["Drafts as entered,"][-1][2:] == ("not entered", "7.75 m", "0.02 m, 0.000°", "hawser 3")
    assert {"<b>Tug alongside</b>", "For 10 min: Tending line 3"} <= {row[2] for row in tables["Notes, shelves and"]}

    # The forecasts' error, from the history that the operator saw
    samples, made = history.samples(0, np.inf), history.forecast_means(0, history.end_s - 8.6, 4)
    error = made.column(GAP) - np.interp(made.time + 8, samples.time, gap)
    assert float(tables["Forecasts of the"][1][1]) == pytest.approx(np.sqrt(np.mean(error**2)), rel=0.06)

    bench.wait(20)
    bench.stop()
    bench.clock_s += 3 * 86400
    bench.start().play(swell(5))
    bench.stop()
    text, tables, _ = read(bench, path)
    assert "still being written" not in text
    lost, off = tables["Times with a"]
    assert (lost[3], float(lost[2].split()[0])) == ("Every motion", pytest.approx(20, abs=1.5))
    assert (off[0][:5], off[1][:5], *off[2:]) == ("01-15", "01-18", "72 h", "Watch off")

    with pytest.raises(InputError, match="as it was watched"):
        read(bench, path, models=("ar",))
    damaged = tmp_path / "damaged.sqlite"
    shutil.copy(path, damaged)
    with sqlite3.connect(damaged) as database:
        database.execute("UPDATE events SET body = '{}' WHERE kind = 'alarm'")
    database.close()
    with pytest.raises(InputError, match="cannot read the recording"):
        read(bench, damaged)
