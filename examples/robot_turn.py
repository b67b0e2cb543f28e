"""A Quarto robot's whole turn: pick up the piece that it was given, place it, and give one back.

python examples/robot_turn.py PHOTO [PIECE]

PIECE is the one that the robot was given, such as "tall dark round hollow". Leave it out if that
piece stands apart from the other spares. Places are in cells on the board's plane: a1 is (0, 0).
Measure once where a1, d1 and a4 are for your arm, and you can convert them.
"""

import sys

import foureyes

# The table is this many cells below the board's surface. Measure your own board.
BOARD_THICKNESS = 0.25


def main(photo: str, piece: str | None = None) -> None:
    verdict = foureyes.read(photo, game="quarto")
    if verdict.board is None or verdict.unsure:
        sys.exit(f"Look again. {' '.join(verdict.camera_advice)}")
    position = foureyes.Position(verdict.board, piece or verdict.hand)
    if position.outcome():
        print("The game is over.")
        return

    advice = foureyes.advise(verdict, position.hand)
    print(advice.move, advice.reason)
    if position.hand:
        pick_up(verdict, position.hand)
        cell = str(advice.fields["cell"])
        move_arm(f"Put it down on {cell}", *verdict.to_board(*verdict.centres[cell]))
    if gift := advice.fields["give"]:
        pick_up(verdict, str(gift))
        print("Hand it to the opponent.")


def pick_up(verdict: foureyes.Verdict, piece: str) -> None:
    spare = next((spare for spare in verdict.spares if spare.piece == piece), None)
    if spare is None:
        sys.exit(f"Piece {piece} is not in clear view: spread the spare pieces out.")
    move_arm(f"Pick up piece {piece}", *verdict.to_board(*spare.centre, height=-BOARD_THICKNESS))


def move_arm(action: str, x: float, y: float) -> None:
    """Drive your own arm here."""
    print(f"{action} at ({x:z.2f}, {y:z.2f}).")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*sys.argv[1:])
    except foureyes.InputError as error:
        sys.exit(str(error))
