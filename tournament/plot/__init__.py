"""Figures for a written report: training curves, and where teams drive and shoot."""
