"""What operators see at /ops: figures, experiments and hiring desks."""
