"""The play page's markup, style and script. It draws with the replay viewer's files."""
