"""The change reader: its rendered series of pictures, its examples and its network."""
