"""The screens. They show an audit and record the reviewer's choices, and judge nothing themselves."""
