/** The rules in force: a game, and how its switches stand. */
export type Rules = {
  /** The name of a file in the folder, or of a shipped game. */
  game: string;
  variant: string | null;
  players: number | null;
  /** Each value is a text, as after `--set`. */
  options: Record<string, string>;
  house_rules: string[];
};
