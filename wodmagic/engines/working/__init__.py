"""The working engine: derives a figure in steps that a learner can follow. Games add their own ways."""
