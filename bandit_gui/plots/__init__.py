"""Charts. pyqtgraph, which has no types, is used in this package only."""
