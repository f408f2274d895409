"""HTTP: the checks that every request passes, the JSON routes, and the first screen."""
