"""The match score: how closely a résumé reads like what a job asks for."""
