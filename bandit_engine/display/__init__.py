"""What a notebook shows: HTML and pictures, made with no window."""
