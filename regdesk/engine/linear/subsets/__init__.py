"""Exact best-subset search. docs/developers/search.md gives the method."""

from regdesk.engine.linear.subsets.searching import search, winner
from regdesk.engine.selection.subsets.reporting import NoWinner

__all__ = ["NoWinner", "search", "winner"]
