from foureyes.games.shapes import Ellipse, Paint, slab

COLOURS = {"r": "#cf2a27", "y": "#f7c81e", "g": "#1d8441", "b": "#1f63d0"}


def board(grid):
    return [slab(grid, Paint("#26262c"))]


def piece(notation):
    return [outline(Paint(COLOURS[notation]))]


def outline(paint):
    return Ellipse((24, 24), (21, 21), paint)
