"""Exact best-subset search for logistic and Cox models. docs/developers/search.md gives the method."""

from regdesk.engine.likelihood.subsets.searching import search, winner
from regdesk.engine.selection.subsets.reporting import NoWinner

__all__ = ["NoWinner", "search", "winner"]
