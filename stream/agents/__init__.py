"""The Faust agents and the processes that run them."""
