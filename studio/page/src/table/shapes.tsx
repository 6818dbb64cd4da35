// The pictures that Python draws, as elements.

import "../../../../interpreter/render/assets/picture.css";
import { type ComponentChild, h } from "preact";
import type { Shape } from "./scene";

export function draw(shapes: Shape[] = []): ComponentChild[] {
  return shapes.map(([tag, attributes, inside]) =>
    h(tag, attributes, typeof inside === "string" ? inside : draw(inside)),
  );
}

/** A small picture round the origin. */
export function Icon({ shapes, size }: { shapes?: Shape[]; size: number }) {
  const box = `${-size / 2} ${-size / 2} ${size} ${size}`;
  return (
    <svg class="picture t-icon" viewBox={box} aria-hidden="true">
      {draw(shapes)}
    </svg>
  );
}
