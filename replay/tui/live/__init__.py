"""The side pane of `replay live`."""
