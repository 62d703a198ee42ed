"""What the JSON of a pooled model has besides that of its family."""

import math
from collections.abc import Callable

from regdesk.analysis.imputation.gaps import gaps_of
from regdesk.analysis.model_analysis import Analysis
from regdesk.cli.data_json import Json
from regdesk.errors import InputError
from regdesk.records.inference import Estimate


def of_estimate(e: Estimate) -> Json:
    return {} if math.isnan(e.fmi) else {"df": e.df, "fmi": e.fmi}


def of_model(analysis: Analysis, described: Callable[[Analysis], Json]) -> Json:
    """The imputation, and the complete cases `described` as any fit is. Checks are of one imputation."""
    if not analysis.fit.is_pooled:
        return {}
    gaps = gaps_of(analysis.fit)
    own = {"m": len(analysis.fit.fits), "incomplete": gaps.incomplete, "imputed": gaps.counts, "checked": 1}
    try:
        return {"imputation": own, "complete_cases": described(analysis.complete_cases)}
    except InputError as error:
        return {"imputation": own | {"no_complete_cases": str(error)}, "complete_cases": None}
