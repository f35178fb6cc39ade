"""Spotter and Chaser: state machines that decide what each kart does."""
