// The games in the folder that there are to go on with.

import { useEffect, useState } from "preact/hooks";
import { link } from "../address";
import { ask } from "../connection";
import { say } from "../words";

type Saved = { id: string; changed: number; players: string };

export function TableList() {
  const [tables, setTables] = useState<Saved[]>([]);
  useEffect(() => void ask<Saved[]>("tables/list").then(setTables, () => {}), []);
  if (!tables.length) return null;
  const clock = new Intl.DateTimeFormat(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return (
    <section class="table-list">
      <h2>{say("play/tables")}</h2>
      <ul>
        {tables.map(({ id, changed, players }) => (
          <li key={id}>
            <a href={link("table", id)}>
              <b>{id}</b>
              <span>{players}</span>
              <small>{clock.format(1000 * changed)}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
