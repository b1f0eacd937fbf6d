"""Where the reviewer is and what they have chosen to see. Nothing here imports Textual."""
