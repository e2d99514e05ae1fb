"""What the followed player believes of each machine, drawn under it."""
