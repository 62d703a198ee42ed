"""The JSON of a nomogram's points."""

from regdesk.analysis.model_analysis import Analysis
from regdesk.analysis.prediction.equation import equation_of
from regdesk.analysis.prediction.nomogram import Nomogram
from regdesk.analysis.prediction.outputs import outputs_of
from regdesk.analysis.prediction.times import times_of
from regdesk.cli.data_json import Json


def nomogram(analysis: Analysis) -> Json:
    """Each axis's greatest points, and any baseline hazards. Terms that share an axis are one entry."""
    found = Nomogram(equation := equation_of(analysis))
    design = equation.design
    terms = [
        {"term": " + ".join(map(str, each.terms)), "points": found.greatest_points(each)}
        for each in found.contributions
    ]
    baseline = [
        {
            "time": each.time,
            "stratum": {
                name: design.levels_of(name)[code]
                for name, code in zip(design.spec.strata, equation.strata[each.stratum], strict=True)
            },
            "log_hazard": each.log_hazard,
        }
        for each in outputs_of(equation, times_of(analysis))
        if each.time is not None
    ]
    answer = {"terms": terms, "per_point": found.per_point, "origin": found.origin}
    return answer | ({"baseline": baseline} if equation.is_survival else {})
