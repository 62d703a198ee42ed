"""The Effects tab: effects in useful sizes, curves, trends, subgroups and adjusted means."""
