"""Everything that needs gold: runs, scores, significance, tuning and reports."""
