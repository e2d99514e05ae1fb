"""The visitor beside the machines, and what has been learned of each kind."""
