"""The dialogs for new variables, inclusion criteria and case counts."""
