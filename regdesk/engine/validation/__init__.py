"""How well predictions match outcomes, and how much of that is owed to fitting the same rows."""
