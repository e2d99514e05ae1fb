"""What a lecturer has besides the slide: a view on a second screen, and a handout."""
