"""The stored details of uses: examples, fillers, dates and documents."""
