import type { Rules } from "../rules";

type Props = {
  rules: Rules;
  onOpen: (table: string) => void;
  onPlace: (file: string, line: number) => void;
};

export function Errands(_props: Props) {
  return null;
}
