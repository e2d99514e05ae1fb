"""The truth about the machines: their means, what a pull pays and what it costs."""
