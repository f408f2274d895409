"""What each page does when it opens, and when someone acts on it."""
