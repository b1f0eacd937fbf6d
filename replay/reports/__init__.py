"""An audit as text, JSON, SARIF and Markdown."""
