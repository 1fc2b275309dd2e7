"""A sensor report as the technician reads it."""

from console.wording import UNKNOWN, number
from engine.feeds.listener import Link
from engine.intake.report import VESSEL_TITLES, FeedReport, SensorReport

NO_REPORT = "Sensors are shown here during a live watch: File → Start a live watch."
NO_FEEDS = "This site has no feeds. Add one for each sensor in the site editor."
FEED_TIPS = {
    "Feed": "Choose one to see its values",
    "Vessel": "",
    "State": "",
    "Rate": "How often it has lately sent a new reading",
    "Age": "Since its newest good telegram",
    "Good": "How many telegrams were understood",
    "Rejected": "How many were not. Choose the feed to see why",
}
VALUE_TIPS = {
    "Quantity": "",
    "As the sensor sends it": "Check each sign against the ship. Lever arms and mounting are not yet taken out",
}
IN_USE_TIPS = {"": "", **dict.fromkeys(("FLNG", "Carrier"), "The sensor that this comes from now; ⇄ marks a spare")}
CHECK_TIPS = {
    "Gap accuracy": "One σ at the worst corner, from the sensors' stated or reported accuracies and their lever arms",
    "Range check": "A range sensor's distance to its target, against the one computed from both vessels' poses",
    "Slow height": "Where the height that changes with the cargo comes from; a motion sensor's heave leaves it out",
}
HEIGHT_SOURCES = {"GNSS": "from GNSS", "drafts": "from the entered drafts", "basin": "from the basin's own system"}


def feed_row(feed: FeedReport, link: Link | None) -> list[str]:
    rate = UNKNOWN if feed.rate_hz is None else f"{feed.rate_hz:.{int(feed.rate_hz < 9.95)}f} Hz"
    counts = f"{feed.good:,}", f"{sum(feed.rejected.values()):,}"
    return [feed.name, VESSEL_TITLES.get(feed.vessel, UNKNOWN), _state(feed, link), rate, _age(feed.age_s), *counts]


def _state(feed: FeedReport, link: Link | None) -> str:
    if link is not None and not link.connected:
        return "✕ Not connected" if link.fault else "○ Connecting"
    if feed.trouble:
        return "✕ " + feed.trouble.removeprefix("is ").capitalize()
    return "● Arriving, simulated" if feed.simulated else "● Arriving"


def _age(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 120:
        return f"{seconds:.{int(seconds < 10)}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.0f} h"


def notes(feed: FeedReport, link: Link | None) -> list[str]:
    lines = [link.fault] if link and link.fault else []
    if link and link.ignored:
        lines.append(f"Datagrams ignored, from other senders: {link.ignored:,}")
    if feed.rejected:
        lines.append("Rejected: " + "; ".join(f"{cause} {count:,}" for cause, count in feed.rejected.items()))
    return [*lines, *feed.notes] or ["No errors"]


def in_use_rows(report: SensorReport) -> list[list[str]]:
    rows: dict[str, dict[str, str]] = {}
    for used in report.in_use:
        sensor = "✕ none" if used.sensor is None else f"⇄ {used.sensor}" if used.spare else used.sensor
        rows.setdefault(used.quantity, dict.fromkeys(VESSEL_TITLES, UNKNOWN))[used.vessel] = sensor
    return [[quantity.capitalize(), *sensors.values()] for quantity, sensors in rows.items()]


def checks(report: SensorReport) -> dict[str, str]:
    accuracy = "unknown" if report.gap_accuracy_m is None else f"±{number(report.gap_accuracy_m)} m (1 σ)"
    error_m = report.range_error_m
    ranged = "no range to compare"
    if error_m is not None:
        ranged = f"{number(abs(error_m))} m {'more' if error_m > 0 else 'less'} than computed"
    return dict(zip(CHECK_TIPS, (accuracy, ranged, HEIGHT_SOURCES.get(report.height_source, "unknown")), strict=True))
