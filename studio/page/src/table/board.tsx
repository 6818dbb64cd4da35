// The board, or each player's copy of it.

import { useContext, useMemo, useRef } from "preact/hooks";
import { say } from "../words";
import type { Board, Field, Piece, Point, Prompt, Scene, Shape } from "./scene";
import { draw } from "./shapes";
import { TouchContext, type Touching, touchable } from "./touching";

/** With more legal fields than this, each gets a dot in place of a ring. */
const MOST_RINGS = 16;
const SIGNS: Record<string, string> = { picked: "✓", hinted: "★" };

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

function markOf(prompt: Prompt | null, thing: string): string | undefined {
  const isLegal = prompt?.marks.includes(thing);
  if (isLegal && prompt?.hint?.things.includes(thing)) return "hinted";
  return prompt?.picks.includes(thing) ? "picked" : isLegal ? "legal" : undefined;
}

function Sign({ mark = "", at: [x, y] }: { mark?: string; at: Point }) {
  if (!SIGNS[mark]) return null;
  return (
    <g class="t-sign" transform={`translate(${x + 22} ${y - 22})`}>
      <circle r="13" />
      <text y="6">{SIGNS[mark]}</text>
    </g>
  );
}

function Marks({ fields, board }: { fields: [string, Field][]; board: Board }) {
  const { prompt } = useContext(TouchContext);
  const areMany = (prompt?.marks.length ?? 0) > MOST_RINGS && !board.spaced;
  const ring = (mark: string, { outline }: Field) => (
    <g class="t-mark" data-mark={mark}>
      <g>{draw(outline)}</g>
      <g>{draw(outline)}</g>
    </g>
  );
  return fields.map(([thing, field]) => {
    const mark = markOf(prompt, thing);
    const isDot = areMany && mark === "legal";
    return (
      <g key={thing}>
        {board.fresh.includes(thing) && (!mark || isDot) && ring("fresh", field)}
        {isDot && <circle class="t-legal-dot" cx={field.at[0]} cy={field.at[1]} r="7" />}
        {mark && !isDot && ring(mark, field)}
      </g>
    );
  });
}

function Spot({ thing, field, board }: { thing: string; field: Field; board: Board }) {
  const standing = Object.values(board.pieces).filter((piece) => piece.field === thing);
  const touching = forgiving(
    useContext(TouchContext),
    standing.map((piece) => piece.thing),
  );
  return (
    <g class="t-spot" {...touchable(touching, thing, field.name)}>
      <Shapes shapes={field.outline} />
      <Sign mark={markOf(touching.prompt, thing)} at={field.at} />
    </g>
  );
}

function PieceView({ path, piece }: { path: string; piece: Piece }) {
  const touching = forgiving(useContext(TouchContext), [piece.field]);
  const mark = markOf(touching.prompt, piece.thing);
  return (
    <g
      class="t-piece"
      data-piece={path}
      data-field={piece.field}
      style={{ transform: `translate(${piece.at[0]}px, ${piece.at[1]}px) scale(${piece.scale})` }}
      {...touchable(touching, piece.thing, piece.name)}
    >
      <g class="t-mark" data-mark={mark}>
        <circle cy="-4" r="31" />
        <circle cy="-4" r="31" />
      </g>
      {draw(piece.shapes)}
      <Sign mark={mark} at={[2, -6]} />
    </g>
  );
}

export function BoardView({ board, scene }: { board: Board; scene: Scene }) {
  const { prompt } = useContext(TouchContext);
  const lastAsked = useRef<number | null>(null);
  lastAsked.current = board.fields[prompt?.marks[0] ?? ""]?.seat ?? lastAsked.current;
  return board.copies.map(({ box, seat }) => {
    const [x, y, width, height] = box.split(" ");
    const fields = Object.entries(board.fields).filter(([, field]) => field.seat === seat);
    const name = seat === null ? undefined : scene.panels[seat]?.name;
    // Between fields that stand apart these shine out from below, and hide nothing.
    const highlights = (
      <>
        <Shapes shapes={board.trails} />
        <Marks fields={fields} board={board} />
      </>
    );
    return (
      // biome-ignore lint/a11y/useSemanticElements: a picture cannot be a fieldset
      <svg
        key={seat}
        class="picture t-board"
        viewBox={box}
        role="group"
        aria-label={name ? say("table/board-of", { name }) : say("table/board")}
        data-spaced={board.spaced}
        data-in-play={seat === lastAsked.current}
      >
        <marker id="glow" markerUnits="userSpaceOnUse" overflow="visible">
          <circle r="40" fill="#ffcf3f" />
        </marker>
        <svg x={x} y={y} width={width} height={height} viewBox={box} aria-hidden="true">
          <Shapes shapes={board.below} />
          {board.spaced && highlights}
          {fields.map(([thing, field]) => (
            <Shapes key={thing} field={thing} shapes={field.shapes} />
          ))}
          <Shapes shapes={board.above} />
          {!board.spaced && highlights}
        </svg>
        {fields.map(([thing, field]) => (
          <Spot key={thing} thing={thing} field={field} board={board} />
        ))}
        {Object.entries(board.pieces)
          .filter(([, piece]) => board.fields[piece.field]?.seat === seat)
          .map(([path, piece]) => (
            <PieceView key={path} path={path} piece={piece} />
          ))}
      </svg>
    );
  });
}
