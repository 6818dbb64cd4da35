import { Errands } from "../errands/panel";

export function Desk({ path: [game = ""] }: { path: string[] }) {
  const rules = { game, variant: null, players: null, options: {}, house_rules: [] };
  return <Errands rules={rules} onOpen={() => {}} onPlace={() => {}} />;
}
