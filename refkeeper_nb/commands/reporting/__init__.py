"""What a check found, for readers who were not there: CI annotations, SARIF and the HTML report."""
