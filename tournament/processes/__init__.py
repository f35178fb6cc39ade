"""Objects and jobs that run in other processes."""
