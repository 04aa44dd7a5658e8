"""Records as drawings, for a browser and for the terminal."""
