"""Working out “which machine next?”, and setting it on paper."""
