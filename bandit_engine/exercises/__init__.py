"""Questions to practise on and to set on paper, and their working."""
