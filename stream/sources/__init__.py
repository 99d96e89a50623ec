"""Where documents come from: files, feeds and pages."""
