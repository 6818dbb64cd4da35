// Card tables in a grid. They are edited where they lie: in a spreadsheet, or in the rule file.

import { useMemo, useRef, useState } from "preact/hooks";
import type { Refusal } from "../connection";
import { say } from "../words";
import type { OnPlace } from "./editor";
import { Problem, placesOf } from "./problem";

type Row = { line: number; cells: string[] };
export type CardTable = {
  kind: string;
  file: string;
  lies: "sheet" | "shipped" | "written";
  headings: string[];
  rows: Row[];
};
type Props = { refusal?: Refusal; onPlace: OnPlace };

const MOST_ROWS = 500;
const LONG = 30;
const isNumber = (cell = "") => /^[-−+]?\d+([.,]\d+)?$/.test(cell);

export function Cards({ tables, refusal, onPlace }: Props & { tables: CardTable[] }) {
  return (
    <div class="cards">
      {refusal && (
        <div class="desk-notice" data-tone="error" role="alert">
          <Problem refusal={refusal} onPlace={onPlace} />
        </div>
      )}
      {tables.map((table) => (
        <Grid key={`${table.file} ${table.kind}`} {...{ table, refusal, onPlace }} />
      ))}
    </div>
  );
}

/** Tells whether a cell is other than before the table last changed. */
function useChanges({ rows }: CardTable) {
  const seen = useRef({ before: rows, now: rows });
  return useMemo(() => {
    seen.current = { before: seen.current.now, now: rows };
    const before = new Map(seen.current.before.map(({ cells }) => [cells.join(), cells]));
    const named = new Map(seen.current.before.map(({ cells }) => [cells[0], cells]));
    return ({ cells }: Row, column: number) =>
      !before.has(cells.join()) && named.get(cells[0])?.[column] !== cells[column];
  }, [JSON.stringify(rows.map(({ cells }) => cells))]);
}

function Grid({ table, refusal, onPlace }: Props & { table: CardTable }) {
  const { kind, file, lies, headings, rows } = table;
  const isSheet = lies !== "written";
  const [sought, setSought] = useState("");
  const [[by, way], setOrder] = useState([-1, 1] as [number, number]);
  const hasChanged = useChanges(table);
  const wrong = placesOf(refusal).map((one) => one.file === file && one.line);
  const order = new Intl.Collator(document.documentElement.lang, { numeric: true });
  const compare = (one = "", other = "") =>
    Number(one) - Number(other) || order.compare(one, other);
  const shown = rows
    .filter(({ cells }) => cells.join(" ").toLowerCase().includes(sought.trim().toLowerCase()))
    .sort((one, other) => way * compare(one.cells[by], other.cells[by]));
  const numeric = headings.map((_, at) =>
    rows.every(({ cells }) => !cells[at] || isNumber(cells[at])),
  );
  return (
    <section>
      <header>
        <div>
          <h2>{kind}</h2>
          <small>{say(`cards/${lies}`, { count: rows.length, file })}</small>
        </div>
        <input
          type="search"
          placeholder={say("cards/search")}
          aria-label={say("cards/search")}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      </header>
      <div class="cards-grid">
        <table aria-label={kind}>
          <thead>
            <tr>
              {[say(isSheet ? "cards/row" : "cards/line"), ...headings].map((heading, at) => (
                <th
                  key={at}
                  scope="col"
                  data-number={numeric[at - 1]}
                  aria-sort={
                    at && at - 1 === by ? (way > 0 ? "ascending" : "descending") : undefined
                  }
                >
                  <button
                    type="button"
                    onClick={() => setOrder([at - 1, at - 1 === by ? -way : 1])}
                  >
                    {heading}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.slice(0, MOST_ROWS).map((row) => (
              <tr key={row.line} data-wrong={wrong.includes(row.line)}>
                <th scope="row">
                  {isSheet ? (
                    row.line
                  ) : (
                    <button type="button" class="desk-link" onClick={() => onPlace(file, row.line)}>
                      {row.line}
                    </button>
                  )}
                </th>
                {headings.map((_, at) => (
                  <td
                    key={at}
                    data-number={numeric[at]}
                    data-long={(row.cells[at] ?? "").length > LONG}
                  >
                    {hasChanged(row, at) ? <mark>{row.cells[at]}</mark> : row.cells[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {shown.length > MOST_ROWS && (
        <p>{say("cards/more", { shown: MOST_ROWS, all: shown.length })}</p>
      )}
    </section>
  );
}
