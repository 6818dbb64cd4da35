// The board, or each player's copy of it.

import { useContext, useMemo } from "preact/hooks";
import { say } from "../words";
import type { Board, Field, Piece, Scene, Shape } from "./scene";
import { draw } from "./shapes";
import { TouchContext, type Touching, touchable } from "./touching";

/** Drawn again only when the shapes change. */
function Shapes({ shapes, field }: { shapes: Shape[]; field?: string }) {
  return useMemo(() => <g data-face={field}>{draw(shapes)}</g>, [shapes, field]);
}

/** Pieces and fields are small on a phone, so a touch of one counts for the other if that is meant. */
function forgiving(touching: Touching, others: string[]): Touching {
  const { prompt, touch } = touching;
  const isMeant = (thing: string) => prompt?.marks.includes(thing) || prompt?.picks.includes(thing);
  const isAsked = (thing: string) => prompt?.marks[0]?.split(":")[0] === thing.split(":")[0];
  const meant = (all: string[]) => all.find(isMeant) ?? all.find(isAsked);
  return { prompt, touch: (thing) => touch(meant([thing, ...others]) ?? thing) };
}

function Spot({ thing, field, board }: { thing: string; field: Field; board: Board }) {
  const standing = Object.values(board.pieces).filter((piece) => piece.field === thing);
  const touching = forgiving(
    useContext(TouchContext),
    standing.map((piece) => piece.thing),
  );
  return (
    <g
      class={board.fresh.includes(thing) ? "t-spot t-fresh" : "t-spot"}
      {...touchable(touching, thing, field.name)}
    >
      <g class="t-halo">{draw(field.outline)}</g>
      <g class="t-outline">{draw(field.outline)}</g>
    </g>
  );
}

function PieceView({ path, piece }: { path: string; piece: Piece }) {
  const touching = forgiving(useContext(TouchContext), [piece.field]);
  return (
    <g
      class="t-piece"
      data-piece={path}
      data-field={piece.field}
      style={{ transform: `translate(${piece.at[0]}px, ${piece.at[1]}px) scale(${piece.scale})` }}
      {...touchable(touching, piece.thing, piece.name)}
    >
      <circle class="t-ring" cy="-6" r="29" />
      {draw(piece.shapes)}
    </g>
  );
}

export function BoardView({ board, scene }: { board: Board; scene: Scene }) {
  const { prompt } = useContext(TouchContext);
  return board.copies.map(({ box, seat }) => {
    const [x, y, width, height] = box.split(" ");
    const fields = Object.entries(board.fields).filter(([, field]) => field.seat === seat);
    const pieces = Object.entries(board.pieces);
    const marks = fields.filter(([thing]) => prompt?.marks.includes(thing)).length;
    const name = seat === null ? undefined : scene.panels[seat]?.name;
    return (
      // biome-ignore lint/a11y/useSemanticElements: a picture cannot be a fieldset
      <svg
        key={seat}
        class="picture t-board"
        viewBox={box}
        role="group"
        aria-label={name ? say("table/board-of", { name }) : say("table/board")}
        data-marks={marks > 16 ? "many" : marks ? "some" : "none"}
      >
        <marker id="glow" markerUnits="userSpaceOnUse" overflow="visible">
          <circle r="40" fill="#ffcf3f" />
        </marker>
        <svg x={x} y={y} width={width} height={height} viewBox={box} aria-hidden="true">
          <Shapes shapes={board.below} />
          {board.spaced && <Shapes shapes={board.trails} />}
          {fields.map(([thing, field]) => (
            <Shapes key={thing} field={thing} shapes={field.shapes} />
          ))}
          <Shapes shapes={board.above} />
          {!board.spaced && <Shapes shapes={board.trails} />}
        </svg>
        {fields.map(([thing, field]) => (
          <Spot key={thing} thing={thing} field={field} board={board} />
        ))}
        {pieces
          .filter(([, piece]) => board.fields[piece.field]?.seat === seat)
          .map(([path, piece]) => (
            <PieceView key={path} path={path} piece={piece} />
          ))}
      </svg>
    );
  });
}
