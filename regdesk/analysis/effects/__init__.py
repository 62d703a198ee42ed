"""What papers report of a fitted model, in every family: effects, curves, subgroups, trends and means."""
