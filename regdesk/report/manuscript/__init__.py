"""The first pages of a report: methods, results, and the tables and figures that they cite."""
