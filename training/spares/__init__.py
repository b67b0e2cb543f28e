"""The two networks that need a whole Quarto set: one finds its pieces, and one compares them."""
