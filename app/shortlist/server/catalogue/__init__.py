"""The catalogue of jobs: importing postings, and finding them again."""
