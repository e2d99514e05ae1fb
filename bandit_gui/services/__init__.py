"""What the window gives every screen: settings, own policies and background work."""
