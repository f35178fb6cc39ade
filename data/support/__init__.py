"""What every command shares: errors, options, and the operating system."""
