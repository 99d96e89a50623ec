"""Open messages, worker presence, dead letters and staging."""
