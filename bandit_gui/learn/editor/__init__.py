"""Making a lesson in the app: adding a screen to it, and writing its steps."""
