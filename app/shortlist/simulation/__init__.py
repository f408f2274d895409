"""Simulated visitors: the pages' own client and screens, driven by seeded workloads."""
