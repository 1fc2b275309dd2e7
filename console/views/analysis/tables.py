"""The engine's figures under their headings, in the units shown."""

from collections.abc import Sequence

import pandas as pd

from console.views.analysis.selection import Selection, title_of
from console.views.plots.sheet import TIME, Sheet
from engine.analysis.channels import Channel
from engine.analysis.scale_units import Units
from engine.analysis.spectra import WAVE_BAND_HZ
from engine.analysis.statistics import IN_UNIT, channel_figures

HEADINGS = {
    "mean": "Mean",
    "std": "Std dev",
    "min": "Least",
    "max": "Greatest",
    "significant": "2σ",
    "highest_third": "Top third",
}
STATISTICS_TIPS = {
    "Mean": "Of the known samples",
    "Std dev": "σ, the standard deviation. Nothing is filtered or detrended",
    "Least": "The lowest sample that is believed",
    "Greatest": "The highest sample that is believed",
    "Samples": "Those that are known and believed",
    "Missing, %": "Of the record's span: empty cells, absent rows and wild samples",
    "Wild": "Samples left out because no vessel could have produced them, or the sensor had frozen",
    "2σ": "The significant amplitude: twice the standard deviation",
    "Top third": "The significant amplitude as the mean of the highest third of the cycles' half heights",
    "Tz, s": "The mean period between up-crossings of the mean",
    "Skewness": "How lopsided the distribution is: 0 for a Gaussian",
    "Kurtosis": "How heavy its tails are: 3 for a Gaussian",
}
CURSOR_TIPS = {heading: f"Between the cursors. {tip}" for heading, tip in STATISTICS_TIPS.items()} | {
    "At A": "The sample nearest to cursor A",
    "At B": "The sample nearest to cursor B",
    "B − A": "The change from one cursor to the other",
}
SPECTRA_TIPS = {
    "Peak, s": "The period of the highest peak. Unknown if it is slower than a segment can resolve",
    "Wave peak, s": "The period of the highest peak among the waves' periods",
    "Resolution, mHz": "The step from one frequency to the next",
    "Slow, %": f"Of the variance, at periods over {1 / WAVE_BAND_HZ[0]:g} s at full scale",
    "Waves, %": f"Of the variance, at periods of {1 / WAVE_BAND_HZ[1]:g} to {1 / WAVE_BAND_HZ[0]:g} s at full scale",
    "Segments": "How many were averaged. With few, the spectrum is noisy",
    "Used, %": "Of the record. No segment spans a long hole",
}


def statistics_rows(
    units: Units, channels: Sequence[tuple[str, Channel]], figures: Sequence[dict[str, float]]
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Record": record,
            "Channel": title_of(channel.name),
            "Unit": units.of(channel).name,
            **_in_unit(units, channel, found),
            "Skewness": found["skewness"],
            "Kurtosis": found["kurtosis"],
            "Samples": found["count"],
            "Missing, %": 100 * found["missing"],
            "Wild": found["wild"],
        }
        for (record, channel), found in zip(channels, figures, strict=True)
    )


def spectra_rows(chosen: Selection, names: Sequence[str]) -> pd.DataFrame:
    seconds, hertz = chosen.units.time.factor, chosen.units.frequency.factor
    return pd.DataFrame(
        {
            "Record": each.title,
            "Channel": title_of(name),
            "Peak, s": (found := each.studied.spectra[name]).peak_period_s * seconds,
            "Wave peak, s": found.wave_peak_period_s * seconds,
            "Slow, %": 100 * found.low_share,
            "Waves, %": 100 * found.wave_share,
            "Resolution, mHz": 1000 * found.resolution_hz * hertz,
            "Segments": found.segments,
            "Used, %": 100 * found.used,
        }
        for name in names
        for each in chosen.having(name)
    )


def cursor_rows(sheet: Sheet, units: Units, cursors: Sequence[float]) -> pd.DataFrame:
    """Each line's value at both cursors; and in time, its statistics between them."""
    rows = []
    for plot in sheet.plots:
        for series in plot.series:
            first, second = (series.nearest(cursor) * plot.y.factor for cursor in cursors)
            row = {"Record": series.name, "Channel": plot.y.title, "Unit": plot.y.unit}
            figures = {"At A": first, "At B": second, "B − A": second - first}
            if sheet.link == TIME and series.envelope is not None:
                part = series.envelope.channel.between(min(cursors), max(cursors))
                figures |= _in_unit(units, part, channel_figures(part))
            rows.append({**row, **figures})
    return pd.DataFrame(rows)


def _in_unit(units: Units, channel: Channel, figures: dict[str, float]) -> dict[str, float]:
    sizes = {HEADINGS[name]: figures[name] * units.of(channel).factor for name in IN_UNIT}
    return sizes | {"Tz, s": figures["zero_crossing_s"] * units.time.factor}
