"""The JSON of markers' ROC curves."""

from regdesk.analysis.markers import Marker, Markers
from regdesk.cli import data_json
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import measured


def markers(found: Markers) -> Json:
    comparisons = [
        {"a": a.column.name, "b": b.column.name, "n": found.shared, "difference": e.value}
        | {"ci_low": e.low, "ci_high": e.high, "p": e.p}
        for a, b, e in found.comparisons
    ]
    return {
        "markers": [*map(_marker, found.each)],
        "comparisons": comparisons,
        "filtered": data_json.filtered(found.use.inclusion),
    }


def _marker(marker: Marker) -> Json:
    shares = {name: getattr(marker, name) for name in ("sensitivity", "specificity", "ppv", "npv")}
    return {
        "name": marker.column.name,
        "n": marker.design.n,
        "events": marker.design.event_count,
        "direction": "higher" if marker.higher else "lower",
        "auc": measured(marker.auc),
        "cutoff": marker.cutoff(marker.best),
        **{name: share for name, (share, _low, _high) in shares.items()},
        "intervals": {name: {"ci_low": low, "ci_high": high} for name, (_share, low, high) in shares.items()},
    }
