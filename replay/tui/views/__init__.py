"""What each pane says about an audit."""
