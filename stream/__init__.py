"""From news to cues, and the processes that run."""
