"""Sets what each action did against everything that was said."""
