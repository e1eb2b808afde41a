"""The window. It holds no logic: every action calls a public command."""
