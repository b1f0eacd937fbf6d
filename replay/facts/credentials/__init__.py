"""Where credentials turned up, and what actions did with them."""
