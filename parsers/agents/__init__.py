"""One module or package per agent: recognise its logs, find them, translate them."""
