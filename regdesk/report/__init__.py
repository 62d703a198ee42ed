"""Study -> Document. All statistical wording lives here, one file per section."""
