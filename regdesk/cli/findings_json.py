"""The JSON of a model's findings."""

from regdesk.analysis.findings import facts
from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.models.diagnostics import Shifts
from regdesk.analysis.models.violations import (
    Nonlinearity,
    NonProportionalHazards,
    NonProportionalOdds,
    NotEstimable,
    Separation,
)
from regdesk.cli.data_json import Json
from regdesk.cli.records_json import term_and_level
from regdesk.document.text import plain
from regdesk.report.findings.causes import cause_text
from regdesk.report.findings.scale import Scale
from regdesk.report.findings.statements import statement

_OF_A_COEFFICIENT = (
    facts.Unexpected,
    facts.SignReversed,
    facts.InfluentialRows,
    facts.Confounding,
    facts.NarrowRange,
)


def findings(analysis: Analysis) -> list[Json]:
    scale = Scale.of(analysis.fit)
    return [
        {
            "code": finding.code,
            "message": plain(statement(finding, analysis)[1]),
            **_facts(finding),
            "causes": [
                {"code": cause.code, "message": plain(cause_text(cause, scale)), **_facts(cause)}
                for cause in facts.causes_of(finding)
            ],
        }
        for finding in analysis.findings
    ]


def _facts(found: facts.Finding | facts.Cause) -> Json:
    regressor = found.regressor if isinstance(found, _OF_A_COEFFICIENT) else None
    keys = term_and_level(regressor) if regressor else {}
    match found:
        case facts.Unexpected():
            keys |= {"estimate": found.estimate.value}
        case facts.SignReversed():
            keys |= {"crude": found.crude.value, "adjusted": found.adjusted.value, **_shifts(found.shifts)}
        case facts.Confounding():
            keys |= {"crude": found.crude, "adjusted": found.adjusted, **_shifts(found.shifts)}
            keys |= {"terms": [*map(str, found.terms)], "omitted": found.omitted}
        case facts.NotSelected():
            keys |= {"term": str(found.term), "p": found.p}
        case facts.InfluentialRows():
            keys |= {"rows": [row + 1 for row in found.rows], "without": found.after and found.after.value}
        case facts.Collinearity():
            terms = dict.fromkeys((*found.affected, *found.partners))
            keys |= {"term": str(found.term), "terms": [*map(str, terms)], "vif": found.vif}
        case NotEstimable():
            keys |= {"term": str(found.term), "terms": [*map(str, (found.term, *found.partners))]}
        case facts.MissingData():
            keys |= {"terms": [name for name, _count in found.gaps], "n_left_out": len(found.rows)}
            keys["differences"] = [
                {"term": d.column, "level": d.level, "left_out": d.left_out, "used": d.used, "p": d.p}
                | {"median": d.median}
                for d in found.differences
            ]
        case facts.RepeatedRows():
            keys |= {"term": found.column, "groups": found.groups, "icc": found.correlation, "p": found.p}
        case facts.FewClusters():
            keys |= {"term": found.column, "clusters": found.count, "terms": [*map(str, found.untested)]}
        case facts.UnusedStrata():
            keys |= {"terms": found.columns, "levels": found.labels, "count": found.count}
            keys |= {"rows": [row + 1 for row in found.rows]}
        case facts.IgnoredCensoring():
            keys |= {"time": found.time, "status": found.status}
        case facts.CompetingCodes():
            keys |= {"term": found.column, "levels": found.levels}
        case NonProportionalOdds():
            keys |= {"terms": [str(each.regressor.term) for each in found.changes], "cuts": found.levels}
            keys["changes"] = [term_and_level(c.regressor) | {"estimates": c.values} for c in found.changes]
        case facts.SmallSample():
            keys |= {"rows_needed": found.needed} | ({} if found.events is None else {"events": found.events})
        case Nonlinearity(power=power) if power:
            keys |= {"term": power.columns[0], "add": str(power)}
        case Separation():
            keys["terms"] = [*map(str, found.terms)]
            keys["levels"] = [
                {"term": str(each.term), "level": each.level, "events": each.events, "n": len(each.rows)}
                for each in found.levels
            ]
        case NonProportionalHazards():
            keys |= {"terms": [str(each.regressor.term) for each in found.changes], "split": found.split}
            keys["changes"] = [
                term_and_level(c.regressor) | {"early": c.early, "late": c.late} for c in found.changes
            ]
    return keys


def _shifts(shifts: Shifts) -> Json:
    return {"shifts": [{"term": str(term), "amount": amount} for term, amount in shifts]}
